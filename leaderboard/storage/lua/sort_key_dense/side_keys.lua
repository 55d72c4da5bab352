-- keys: DISTINCT[]

local keys_without_distinct = side_keys

function side_keys(standings)
  return DISTINCT[standings], keys_without_distinct(standings)
end
