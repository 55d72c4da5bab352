-- Standings that are built aside, to take the place of the board's own. They are the set after the board's.
-- needs: request route
-- keys: SCORES[]
-- commands: ZCARD

local target = route()
local staging = 2

if redis.call('ZCARD', SCORES[target]) > 0 and not request.replace then error({err = 'RANKTOP WOULD_REPLACE'}) end
