-- keys: SCORES[] DEADLINE
-- commands: PTTL

-- As PTTL, but an expiry also holds while the set is empty.
local function time_to_live(standings)
  local left = redis.call('PTTL', SCORES[standings])
  return left == -2 and redis.call('PTTL', DEADLINE) or left
end
