-- keys: SEASONS
-- args: KEPT_AFTER
-- commands: ZREVRANGEBYSCORE ZRANGE

function played_seasons()
  return redis.call('ZREVRANGEBYSCORE', SEASONS, '+inf', '(' .. KEPT_AFTER)
end

function oldest_season()
  return redis.call('ZRANGE', SEASONS, '(' .. KEPT_AFTER, '+inf', 'BYSCORE', 'LIMIT', 0, 1)[1] or false
end
