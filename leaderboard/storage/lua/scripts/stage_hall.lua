#!lua
-- One step of making the staged hall, from the players of the league `request.standings`.
-- A player whose score in the hall stays the same also keeps their place among equal scores.
-- needs: begin_write hall staging
-- keys: SCORES[]
-- commands: ZSCAN

local cursor, rows = unpack(redis.call('ZSCAN', SCORES[request.standings], request.cursor, 'COUNT', 300))
for i = 1, #rows, 2 do
  local player = rows[i]
  local old, new = score_of(hall, player), hall_score(player, {})
  if old ~= new then
    if score_of(twin(hall), player) == new then restore_stamp(hall, stamp_of(twin(hall), player)) end
    store(hall, player, old, new)
  end
end
local reply = cmsgpack.pack({cursor = cursor, sizes = end_staging_step()})
-- needs: end_write
