-- keys: ROUNDS[] ROUND_DETAILS[]

local keys_without_rounds = side_keys

function side_keys(standings)
  return ROUNDS[standings], ROUND_DETAILS[standings], keys_without_rounds(standings)
end
