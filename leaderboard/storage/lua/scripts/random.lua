#!lua flags=no-writes
-- The row that lies `request.fraction` of the way down the standings.
-- needs: begin_read standings rows

local size = checked_size(shown)
return cmsgpack.pack(window(shown, size, math.floor(request.fraction * size), 1))
