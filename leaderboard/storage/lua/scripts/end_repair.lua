#!lua
-- Ends a repair. Calls stop waiting, and whatever follows from the order is worked out anew.
-- needs: begin_write standings changes
-- keys: SCORES[] REBUILDING
-- commands: UNLINK ZCARD

for standings = 1, standings_count do
  if redis.call('ZCARD', SCORES[standings]) > 0 then touch(standings) end
end
redis.call('UNLINK', REBUILDING)
local reply = cmsgpack.pack(true)
-- needs: end_write
