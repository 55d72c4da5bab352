#!lua flags=no-writes
-- The score of the last row that has at least `request.percentile` percent of the rows at or behind it, or false.
-- needs: begin_read standings rows
local size, rows_field = checked_size(shown), 5
local at_or_behind = math.max(1, math.ceil(rounded(size * request.percentile / 100, size)))
return cmsgpack.pack(window(shown, size, math.max(0, size - at_or_behind), 1)[rows_field][2] or false)
