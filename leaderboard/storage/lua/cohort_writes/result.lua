-- needs: leagues seats
local with_receipt_alone = with_receipt

function with_receipt(result, player)
  local league_field, cohort_field = 5, 11
  result = with_receipt_alone(result, player)
  for field = #result + 1, cohort_field do result[field] = false end
  result[cohort_field] = cohort_of(league_named(result[league_field]), player) or false
  return result
end
