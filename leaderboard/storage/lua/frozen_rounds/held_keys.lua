-- keys: HELD_ROUNDS[]

local keys_without_round_order = held_keys

function held_keys(standings)
  return {HELD_ROUNDS[standings], unpack(keys_without_round_order(standings))}
end
