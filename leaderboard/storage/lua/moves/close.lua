-- Notes the moves of each league that changed. Scores that expire before the season ends move nobody.
-- needs: note_moves
-- keys: MOVES
-- args: CURRENT_END

for league in pairs(changes) do
  if league ~= hall then
    note_moves(league)
    local deadline = deadline_of(league)
    expire(MOVES, deadline and deadline < tonumber(CURRENT_END) and deadline or nil)
  end
end
