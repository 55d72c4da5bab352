#!lua flags=no-writes
-- A player's row, and its neighbours.
-- needs: begin_read standings rows

local standings = shown_for(request.player)
return cmsgpack.pack(window_around(standings, checked_size(standings), request.player, request.reach, request.fill))
