-- Refuses if the client's current season is over. Either the clock shows that, or a write has gone to a later season
-- and the clock has since stepped back. Returns the label of the latest season that a write has seen.
-- uses: clock

function current_season()
  local latest, now = redis.call('HGET', CALENDAR, 'latest') or '', clock()
  if now >= NEXT_TURN or now < EARLIEST_TIME or latest ~= CURRENT_SEASON and latest ~= KNOWN_LATEST then
    error({err = 'RANKTOP STALE'})
  end
  return latest
end
