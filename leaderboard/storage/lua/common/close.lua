-- Gives each changed set its TTL, which it lacks if it is new or was emptied.
-- needs: deadline
-- keys: SCORES[]
-- commands: PEXPIREAT

for standings in pairs(changes) do
  local deadline = deadline_of(standings)
  if deadline and deadline ~= expiries[standings] then redis.call('PEXPIREAT', SCORES[standings], text(deadline)) end
end
