-- Scores with the same time keep the order in which they came, so each gets a microsecond more than the one before.
-- A counter for each time would grow without end. Instead times share a few thousand counters, which can put a
-- season's scores off by a millisecond once it has taken four million.
-- needs: deadline
-- keys: ARRIVALS
-- commands: HINCRBY

function arrival_at(at)
  local earlier = redis.call('HINCRBY', ARRIVALS, text(at % 4093), '1') - 1
  if earlier == 0 then
    expire(ARRIVALS, board_deadline and math.min(board_deadline, default_deadline or math.huge) or default_deadline)
  end
  return at + earlier
end
