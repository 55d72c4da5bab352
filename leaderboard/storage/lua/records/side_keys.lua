-- keys: RECORDS[]

local keys_without_records = side_keys

function side_keys(standings)
  return RECORDS[standings], keys_without_records(standings)
end
