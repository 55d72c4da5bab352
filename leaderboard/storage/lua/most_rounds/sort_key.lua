-- Where the lowest total wins, those with more counted rounds come first.

local key_without_rounds = make_sort_key

-- The start of the keys of those with so many counted rounds.
local function rounds_prefix(counted)
  return struct.pack('>H', 0xffff - counted)
end

score_start, key_length = 3, key_length + 2

function make_sort_key(record)
  return rounds_prefix(type(record) == 'table' and record.counted or 0) .. key_without_rounds(record)
end
