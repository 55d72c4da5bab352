-- needs: pass_seat
-- keys: COHORTS[]
local hand_over_without_seats = hand_over

function hand_over(old, new, merged)
  for league = 1, league_count do pass_seat(COHORTS[league], old, new) end
  hand_over_without_seats(old, new, merged)
end
