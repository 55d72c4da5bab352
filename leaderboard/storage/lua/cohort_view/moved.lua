-- needs: order
function shown_moves(league)
  local moves, counts = {}, {[1] = 0, [-1] = 0}
  for player, step in pairs(cohort_moves(league, viewed_cohort)) do
    if place_among(viewed, player) then moves[player], counts[step] = step, counts[step] + 1 end
  end
  return counts[1], counts[-1], moves
end
