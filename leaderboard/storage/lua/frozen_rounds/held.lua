-- HELD_ROUNDS is a MessagePack list of the rounds, in the order that they would have if nothing were held.
-- needs: round_list
-- keys: HELD_ROUNDS[]
-- commands: GET

-- The lists that this call has read, by set.
local held_rounds = {}

local function held_round_names(standings)
  if not held_rounds[standings] then
    local packed = redis.call('GET', HELD_ROUNDS[standings])
    held_rounds[standings] = packed and cmsgpack.unpack(packed) or round_names(standings)
  end
  return held_rounds[standings]
end

local record_without_order = revealed_record

function revealed_record(standings, hold, present)
  local record = record_without_order(standings, hold, present)
  if type(record) == 'table' then record.round_order = held_round_names(standings) end
  return record
end
