#!lua flags=no-writes
-- The position of the first row with `request.rank`, or the size if there is none.
-- needs: begin_read standings order

local size = checked_size(shown)
return cmsgpack.pack(size == 0 and 0 or first_position_of_rank(shown, size, request.rank))
