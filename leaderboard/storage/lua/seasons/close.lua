-- Lists the season as played. A new one pushes those beyond `keep` off the list.
-- keys: SCORES[] SEASONS
-- args: SEASON SEASON_END KEPT_AFTER
-- commands: EXISTS ZADD ZREMRANGEBYSCORE

for standings, count in pairs(changes) do
  if count > 0 or redis.call('EXISTS', SCORES[standings]) == 1 then
    if redis.call('ZADD', SEASONS, SEASON_END, SEASON) == 1 then
      redis.call('ZREMRANGEBYSCORE', SEASONS, '-inf', KEPT_AFTER)
    end
    break
  end
end
