-- A name such as arena/gold is a board of its own only while it holds scores. Once it is empty, it may become a league
-- or a season of another board, so the client must look it up again.
-- keys: SCORES[]
-- commands: EXISTS

if redis.call('EXISTS', SCORES[1]) == 0 then error({err = 'RANKTOP STALE'}) end
