-- Gives each changed set its TTL, which it lacks if it is new or was emptied.
-- needs: deadline
-- keys: SCORES[]

for standings in pairs(changes) do
  local deadline = deadline_of(standings)
  if has_removed and deadline or (deadline or -1) ~= math.max(-1, expiries[standings]) then
    expire(SCORES[standings], deadline)
  end
end
