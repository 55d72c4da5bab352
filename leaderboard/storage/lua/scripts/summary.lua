#!lua flags=no-writes
-- The number of players, the time to live and, with `request.timed`, the server's time. No tie index is needed.
-- needs: begin_read standings time_to_live clock
-- keys: SCORES[]
-- commands: ZCARD

local size = redis.call('ZCARD', SCORES[shown])
return cmsgpack.pack({size = size, ttl = time_to_live(shown), now = request.timed and clock()})
