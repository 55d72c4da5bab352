-- keys: ROUNDS[]
-- commands: HGET

function packed_round_names(standings)
  return redis.call('HGET', ROUNDS[standings], '') or no_names
end
