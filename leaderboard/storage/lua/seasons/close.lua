-- Lists the season as played.
-- keys: SCORES[] BANNED_SCORES SEASONS
-- args: SEASON SEASON_END
-- constants: IS_KEPT
-- commands: EXISTS ZADD

for standings, count in pairs(IS_KEPT and changes or {}) do
  if count > 0 or redis.call('EXISTS', SCORES[standings], BANNED_SCORES) > 0 then
    redis.call('ZADD', SEASONS, SEASON_END, SEASON)
    break
  end
end
