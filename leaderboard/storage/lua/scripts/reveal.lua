#!lua flags=allow-oom
-- Puts the held scores of `request.players` on the board. Returns how many of them had any, and the first one's row.
-- needs: begin_write held put limit rows
-- keys: HELD[] WAITING[]
-- commands: HDEL

for _, player in ipairs(request.players) do record_anywhere(1, player) end
local revealed = 0
for _, player in ipairs(request.players) do
  local hold = hold_of(1, player)
  if hold then
    put_record('score', 1, player, revealed_record(1, hold), hold.stamp)
    drop_excess(1)
    redis.call('HDEL', HELD[1], player)
    redis.call('HDEL', WAITING[1], player)
    revealed = revealed + 1
    -- The score may have changed nothing, and screens must still drop its mark.
    if not request.quietly then publish(1, 'held', ',"player":' .. cjson.encode(player) .. ',"count":0') end
  end
end
publish_quiet_changes()
local reply = cmsgpack.pack({revealed = revealed, row = window_around(1, checked_size(1), request.players[1], 0)})
-- needs: end_write
