-- needs: deadline earlier_arrivals
-- keys: ARRIVALS

function arrival_at(at)
  local earlier = earlier_arrivals(ARRIVALS, at)
  if earlier == 0 then
    expire(ARRIVALS, board_deadline and math.min(board_deadline, default_deadline or math.huge) or default_deadline)
  end
  return at + earlier
end
