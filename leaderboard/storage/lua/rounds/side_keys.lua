-- keys: ROUNDS[]

local keys_without_rounds = side_keys

function side_keys(standings)
  return ROUNDS[standings], keys_without_rounds(standings)
end
