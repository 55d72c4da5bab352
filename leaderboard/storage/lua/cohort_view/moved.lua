-- needs: order
function shown_moves(league)
  return remaining_moves(cohort_moves(league, viewed_cohort), function(player) return place_among(viewed, player) end)
end
