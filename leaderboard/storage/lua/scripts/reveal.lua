-- Puts the held scores of `request.players` on the board. Returns how many had any, and the first player's row.
--
-- Another program may have changed a bare score during the freeze, and that change must not be lost. So the `redo` then
-- has the player, the held score, the score before the freeze and the present one. The client works out the score, and
-- sends it in `request.caught_up`, a map from each player to the held score, the present one and the result.
--
-- With `request.updates`, nothing changes unless the board's count of updates still has that value. The reply has the
-- count before this call and after it.
-- uses: write order events sets rows shown forms accounts freeze

local function revealed_record(player, hold, present, redo)
  local record, caught_up = forms.unpacked(hold.record), request.caught_up[player]
  if type(record) == 'table' then record.round_order = ROUNDS and freeze.round_names(1) end
  if type(record) ~= 'number' or type(present) ~= 'number' or present == hold.before then return record end
  if caught_up and caught_up[1] == record and caught_up[2] == present then return caught_up[3] end
  redo[#redo + 1] = {player, record, hold.before, present}
end

return write(function()
  local holds, records, redo, revealed, updates = {}, {}, {}, 0, shown.updates()
  if request.updates and request.updates ~= updates then return {revealed = 0} end
  for i, player in ipairs(request.players) do
    local present = accounts.record(1, player)
    holds[i] = freeze.get(1, player)
    records[i] = holds[i] and revealed_record(player, holds[i], present, redo)
    -- Reading the first player's row makes this check too, but by then it is too late to refuse.
    local first = i == 1 and (records[i] or present)
    if first and order.check_ahead then order.check_ahead(1, order.score_in(first)) end
  end
  if redo[1] then return {redo = redo} end

  sets.is_quiet = request.quietly
  for i, player in ipairs(request.players) do
    if holds[i] then
      accounts.put('score', 1, player, records[i], holds[i].stamp)
      if CAP then sets.drop_excess(1, CAP) end
      redis.call('HDEL', HELD[1], player)
      redis.call('HDEL', WAITING[1], player)
      revealed = revealed + 1
      -- The score may have changed nothing, and screens must still drop its mark.
      if not request.quietly then events.publish(1, 'held', ',"player":' .. cjson.encode(player) .. ',"count":0') end
    end
  end
  sets.publish_counts()
  local row = rows.around(1, redis.call('ZCARD', SCORES[1]), request.players[1], 0)
  return {revealed = revealed, row = row, earlier_updates = updates, updates = updates + (sets.changed[1] or 0)}
end)
