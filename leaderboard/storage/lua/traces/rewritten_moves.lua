-- Takes `request.old` out of a hash of promotions and relegations, whose values are MessagePack maps keyed by player.
-- With `request.new`, that player gets the better of the two accounts' moves.
-- needs: request
-- commands: HGETALL HSET

-- Returns whether the id was there, and the cost.
local function rewrite_moves(key)
  local old, new = request.old, request.new
  local fields, found = redis.call('HGETALL', key), false
  for i = 1, #fields, 2 do
    if string.find(fields[i + 1], cmsgpack.pack(old), 1, true) then
      local moves = cmsgpack.unpack(fields[i + 1])
      found = found or moves[old] ~= nil
      if new and moves[old] then moves[new] = math.max(moves[old], moves[new] or moves[old]) end
      moves[old] = nil
      redis.call('HSET', key, fields[i], cmsgpack.pack(moves))
    end
  end
  return found, #fields * 10
end
