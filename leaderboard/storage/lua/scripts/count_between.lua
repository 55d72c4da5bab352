#!lua flags=no-writes
-- The number of players with scores from `request.low` to `request.high`.
-- needs: begin_read shown
return cmsgpack.pack(count_shown(request.low, request.high))
