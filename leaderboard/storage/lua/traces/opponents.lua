-- A match names the other side, in a record or an entry of the history. Those are MessagePack, and may have more of it
-- in their strings.
-- needs: request
local opponent_mention = cmsgpack.pack('opponent', request.old)

local function names_opponent(packed)
  return string.find(packed, opponent_mention, 1, true)
end

-- With `request.new`, or else nobody, in the place of `request.old`.
local function with_new_opponent(value)
  if type(value) == 'string' and names_opponent(value) then
    local values = {cmsgpack.unpack(value)}
    return cmsgpack.pack(unpack(with_new_opponent(values)))
  end
  if type(value) ~= 'table' then return value end
  if value.opponent == request.old then value.opponent = request.new end
  for key, item in pairs(value) do value[key] = with_new_opponent(item) end
  return value
end
