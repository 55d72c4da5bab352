#!lua flags=allow-oom
-- Puts `request.players`, who are level, in that order. A player who came later than the next gets an earlier stamp.
-- needs: begin_write route put true_stamps

-- It is refused wherever a score of the time `request.latest` would be.
route('')

local function time_of(stamp)
  return tonumber(string.sub(stamp, 1, 7), 16) * 2 ^ 28 + tonumber(string.sub(stamp, 8), 16)
end

local players, records, stamps, next_time = request.players, {}, {}, math.huge
for i, player in ipairs(players) do
  records[i] = record_anywhere(1, player)
  stamps[i] = true_stamp(player)
end
for i = #players, 1, -1 do
  if stamps[i] then
    next_time = math.min(time_of(stamps[i]), next_time - 1)
    if next_time ~= time_of(stamps[i]) then put_stamp(players[i], records[i], stamp_text(next_time)) end
  end
end
publish_quiet_changes()
local reply = cmsgpack.pack(true)
-- needs: end_write
