#!lua flags=no-writes
-- A name's stored rules (KEYS[1]), the server's time, and whether the name is itself a key (KEYS[2]).

local time = redis.call('TIME')
return cmsgpack.pack({
  redis.call('GET', KEYS[1]) or '',
  time[1] * 1000 + math.floor(time[2] / 1000),
  redis.call('EXISTS', KEYS[2]) == 1,
})
