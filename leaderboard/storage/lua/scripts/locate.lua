#!lua flags=no-writes
-- What is stored under a name, whatever its rules: the rules, the server's time, and whether the name is itself a key.
-- needs: clock
-- keys: RULES NAME
-- commands: GET EXISTS

return cmsgpack.pack({redis.call('GET', RULES) or '', math.floor(clock()), redis.call('EXISTS', NAME) == 1})
