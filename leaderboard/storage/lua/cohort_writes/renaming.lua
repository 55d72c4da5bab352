-- needs: pass_seat
-- keys: COHORTS[]
local pass_on_without_seats = pass_on

function pass_on(old, new, records)
  for league = 1, league_count do pass_seat(COHORTS[league], old, new) end
  pass_on_without_seats(old, new, records)
end
