#!lua flags=no-writes
-- A board's key figures, and a sample of about `request.sample` scores, of the same players from call to call.
-- needs: begin_read standings shown rows scores order time_to_live clock
-- keys: RULES BANS SCORES[] WRITERS
-- commands: EXISTS HGET

local size = checked_size(shown)
local exists = size > 0 or redis.call('EXISTS', RULES, BANS) > 0
local leader = size > 0 and rows_at(shown, 0, 0) or {}
local middle = math.floor(size / 2)
local sample = request.sample > 0 and select(2, scan_shown('0', '*', request.sample)) or {}
local updates = tonumber(redis.call('HGET', WRITERS, counter_of(shown))) or 0
return cmsgpack.pack({
  exists, size, time_to_live(shown), clock(), updates, leader, slice(SCORES[shown], middle, middle), sample
})
