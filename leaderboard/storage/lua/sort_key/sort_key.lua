-- A sort key is the score and then each tie-break, as bytes. Keys sort in the direction of the board's own set: the
-- best is the highest where the highest score wins. Players tie when their keys are equal.
-- needs: record
-- args: TIEBREAK_COUNT
-- constants: DESCENDING

local score_start = 1
local key_length = 8 + 8 * TIEBREAK_COUNT
local direction = DESCENDING and 1 or -1

-- Eight bytes that sort as the numbers do: the double with its sign bit set, or a negative one with every bit flipped.
local function sortable(number)
  -- Adding 0 turns -0 into 0.
  if number >= 0 then return struct.pack('>d', -(number + 0)) end
  local high, low = struct.unpack('>I4I4', struct.pack('>d', number))
  return struct.pack('>I4I4', 0xffffffff - high, 0xffffffff - low)
end

local function make_sort_key(record)
  local key, values
  if type(record) == 'table' then
    key, values = sortable(record.score), record.values
  else
    key, values = sortable(record), empty
  end
  for i = 1, #tiebreaks do key = key .. sortable(direction * tiebreak_value(values, i)) end
  return key
end

local sort_keys = {}

local function sort_key(record)
  sort_keys[record] = sort_keys[record] or make_sort_key(record)
  return sort_keys[record]
end
