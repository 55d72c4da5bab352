-- needs: standings seats
function cohort_summary(player)
  local home = player and league_with(player)
  return {count = cohort_count(shown), home = home and cohort_of(home, player)}
end
