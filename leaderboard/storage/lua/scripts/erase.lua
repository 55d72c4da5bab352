#!lua flags=allow-oom
-- Takes a player's scores out of one season, with what follows from them. Unlike a removal, it is not logged.
-- needs: begin_write player standings
local none = {}
for standings = 1, last_played do none[standings] = false end
local reply = cmsgpack.pack(restate('remove', request.player, none))
-- needs: end_write
