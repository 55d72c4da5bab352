#!lua flags=allow-oom
-- Removes a player's score in one season. Returns whether there was one.
-- needs: begin_write player removal ids

local reply = cmsgpack.pack(remove(request.player))
-- needs: end_write
