-- Keeps a foreign set foreign.
-- keys: WRITERS
-- commands: HDEL HSET

if is_foreign then
  redis.call('HDEL', WRITERS, '#')
  redis.call('HSET', WRITERS, '!', '')
end
