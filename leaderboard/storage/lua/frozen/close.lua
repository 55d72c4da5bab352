-- Held scores expire with their set.
-- needs: held_keys
-- keys: HELD[]
-- commands: EXISTS UNLINK

for standings in pairs(changes) do
  local keys, deadline = held_keys(standings), deadline_of(standings)
  if redis.call('EXISTS', HELD[standings]) == 0 then redis.call('UNLINK', unpack(keys)) end
  for i = 1, #keys do expire(keys[i], deadline) end
end
