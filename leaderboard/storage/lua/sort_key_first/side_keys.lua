-- keys: INDEX_METADATA[]

local keys_without_stamps = side_keys

function side_keys(standings)
  return INDEX_METADATA[standings], keys_without_stamps(standings)
end
