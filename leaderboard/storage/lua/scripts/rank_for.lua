#!lua flags=no-writes
-- The rank that a newcomer with `request.score` and any `request.values` would take.
-- needs: begin_read standings order

return cmsgpack.pack(checked_size(shown) == 0 and 1 or rank_for_newcomer(shown, request.score, request.values))
