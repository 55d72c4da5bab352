-- A season that is emptied before its end moves nobody.
-- keys: COHORTS[] PENDING
-- commands: HGET HDEL
local empty_with_moves = empty_season

function empty_season()
  for league = 1, league_count do
    redis.call('HDEL', PENDING, '#' .. (redis.call('HGET', COHORTS[league], 'token') or ''))
  end
  empty_with_moves()
end
