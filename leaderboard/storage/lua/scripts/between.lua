#!lua flags=no-writes
-- `request.count` of the rows with scores from `request.low` to `request.high`, after the first `request.first`.
-- needs: begin_read standings rows
-- keys: SCORES[]
-- constants: DESCENDING
-- commands: ZCOUNT

local size = checked_size(shown)
local inside = redis.call('ZCOUNT', SCORES[shown], text(request.low), text(request.high))
local better = count_better(SCORES[shown], text(DESCENDING and request.high or request.low))
return cmsgpack.pack(window(shown, size, better + request.first, math.min(request.count, inside - request.first)))
