-- needs: seats scores
function list_moves(league, done, count)
  local moves, total = {}, cohort_count(league)
  for cohort = done + 1, math.min(done + count, total) do
    for player, step in pairs(cohort_moves(league, cohort)) do
      if score_of(league, player) then moves[#moves + 1] = {player, step, cohort} end
    end
  end
  return moves, done + count < total
end
