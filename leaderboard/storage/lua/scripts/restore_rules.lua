#!lua flags=allow-oom
-- Puts back rules that have vanished, unless the board was deleted on purpose.
-- needs: begin_write store_rules
-- keys: DELETED
-- commands: EXISTS

if redis.call('EXISTS', DELETED) == 0 then store_rules() end
local reply = cmsgpack.pack(true)
-- needs: end_write
