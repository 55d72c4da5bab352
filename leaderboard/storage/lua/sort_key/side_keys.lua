-- keys: INDEX[]

local keys_without_index = side_keys

function side_keys(standings)
  return INDEX[standings], keys_without_index(standings)
end
