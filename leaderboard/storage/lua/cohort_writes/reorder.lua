local reorder_in_league = reorder

function reorder(standings, player)
  local has_moved = reorder_in_league(standings, player)
  if has_moved and standings <= league_count then move_in_cohort(standings, player, score_of(standings, player)) end
  return has_moved
end
