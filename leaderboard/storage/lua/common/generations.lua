-- Records that are kept for a limited time. Hash fields cannot expire in Redis 7.0, so records live in two hashes,
-- the current generation and the old one.
-- commands: PTTL UNLINK RENAME HSET PEXPIRE

-- Keeps `record` for `lifetime` milliseconds at least, and for little more than twice that.
local function remember(current, old, field, record, lifetime)
  local left = redis.call('PTTL', current)
  if left >= 0 and left < lifetime * 1.1 then
    redis.call('UNLINK', old)
    redis.call('RENAME', current, old)
    left = -2
  end
  redis.call('HSET', current, field, record)
  if left < 0 then redis.call('PEXPIRE', current, math.floor(lifetime * 2.1)) end
end
