-- Side keys live exactly as long as their set.
-- needs: side_keys
-- keys: SCORES[]
-- commands: EXISTS UNLINK

for standings in pairs(changes) do
  if redis.call('EXISTS', SCORES[standings]) == 0 then
    redis.call('UNLINK', side_keys(standings))
  else
    local keys, deadline = {side_keys(standings)}, deadline_of(standings)
    for i = 1, #keys do expire(keys[i], deadline) end
  end
end
