-- Whether the rules `min_score` and `max_score` refuse an amount.

function out_of_range(amount)
  return amount < (MIN_SCORE or amount) or amount > (MAX_SCORE or amount)
end
