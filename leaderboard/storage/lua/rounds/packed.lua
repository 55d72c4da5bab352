-- A record's `round` is the one that has just changed.

local unpacked_as_it_was = unpacked_whole

function unpacked_whole(packed, row)
  local record = unpacked_as_it_was(packed)
  if type(record) == 'table' then record.round = row and row.round ~= '' and {name = row.round} or nil end
  return record
end
