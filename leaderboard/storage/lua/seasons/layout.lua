-- The client also chose the keys from the season that it took to be current. Refuse if that is over: by the clock, or
-- because a write has gone to a later one and the clock has since stepped back.
-- A handle on a past season, chosen by its label, depends on neither, unless that season is going to pass `keep`.
-- needs: clock
-- keys: CALENDAR
-- args: CURRENT_SEASON KNOWN_LATEST CURRENT_START NEXT_TURN
-- constants: FOLLOWS_CLOCK LONGEST_STEP_BACK
-- commands: HGET

local latest_season = FOLLOWS_CLOCK and (redis.call('HGET', CALENDAR, 'latest') or '')
if FOLLOWS_CLOCK then
  local now = clock()
  if now >= tonumber(NEXT_TURN) or now < tonumber(CURRENT_START) - LONGEST_STEP_BACK
    or (latest_season ~= CURRENT_SEASON and latest_season ~= KNOWN_LATEST)
  then
    error({err = 'RANKTOP STALE'})
  end
end
