#!lua flags=no-writes
-- The number of players, the time to live and the server's time. None of them depends on a tie index.
-- needs: layout standings time_to_live clock
-- keys: SCORES[]
-- commands: ZCARD

return cmsgpack.pack({size = redis.call('ZCARD', SCORES[shown]), ttl = time_to_live(shown), now = clock()})
