-- Notes which seasons have been played. CALENDAR has the latest season that a write has seen, and SEASONS scores each
-- played season with its end.

-- The first write of a season closes the earlier ones for good.
local function begin(latest_season)
  if latest_season and latest_season ~= CURRENT_SEASON then redis.call('HSET', CALENDAR, 'latest', CURRENT_SEASON) end
end

local function close(changed)
  local is_played = false
  for set, count in pairs(changed) do
    is_played = is_played or count > 0 or redis.call('EXISTS', SCORES[set], BANNED_SCORES[1]) > 0
    -- A later rolling window is listed too, so that bans and changes of rules reach it.
    if WINDOWS and set > 1 then redis.call('ZADD', SEASONS, WINDOWS[set].ends, WINDOWS[set].label) end
  end
  if is_played and IS_KEPT then redis.call('ZADD', SEASONS, SEASON_END, SEASON) end
end

seasons = {begin = begin, close = close}
