#!lua flags=allow-oom
-- Puts the held scores of `request.players` on the board. Returns how many of them had any, and the first one's row.
-- needs: begin_write held put limit rows
-- keys: SCORES[] HELD[] WAITING[]
-- commands: HDEL ZCARD

local holds, records, revealed = {}, {}, 0
for i, player in ipairs(request.players) do
  local shown_record = record_anywhere(1, player)
  holds[i] = hold_of(1, player)
  records[i] = holds[i] and revealed_record(1, holds[i], shown_record)
  -- Reading the first one's row makes this check too, but by then it is too late to refuse.
  local record = i == 1 and (records[i] or shown_record)
  if record then check_players_ahead(1, score_in(record)) end
end
for i, player in ipairs(request.players) do
  if holds[i] then
    put_record('score', 1, player, records[i], holds[i].stamp)
    drop_excess(1)
    redis.call('HDEL', HELD[1], player)
    redis.call('HDEL', WAITING[1], player)
    revealed = revealed + 1
    -- The score may have changed nothing, and screens must still drop its mark.
    if not request.quietly then publish(1, 'held', ',"player":' .. cjson.encode(player) .. ',"count":0') end
  end
end
publish_quiet_changes()
local row = window_around(1, redis.call('ZCARD', SCORES[1]), request.players[1], 0)
local reply = cmsgpack.pack({revealed = revealed, row = row})
-- needs: end_write
