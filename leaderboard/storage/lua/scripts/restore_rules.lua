#!lua flags=allow-oom
-- Puts back rules that have vanished, unless the board was deleted on purpose. Returns whether it did.
-- needs: begin_write store_rules
-- keys: DELETED
-- commands: EXISTS

local restores = redis.call('EXISTS', DELETED) == 0
if restores then store_rules() end
local reply = cmsgpack.pack(restores)
-- needs: end_write
