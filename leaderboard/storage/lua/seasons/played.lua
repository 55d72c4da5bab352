-- keys: SEASONS
-- args: KEPT_AFTER
-- commands: ZREVRANGEBYSCORE

function played_seasons()
  return redis.call('ZREVRANGEBYSCORE', SEASONS, '+inf', '(' .. KEPT_AFTER)
end
