-- The promotion and relegation zones. Neither passes the middle of its league, and a tie across its line stays put.
-- needs: leagues order
-- keys: SCORES[]
-- args: PROMOTE
-- commands: ZCARD

-- Also returns the league's size.
function zones(league)
  if league == hall then return 0, 0 end
  local size, up, down = redis.call('ZCARD', SCORES[league]), 0, 0
  if league < league_count and size > 0 then
    up = line_outside_ties(league, math.min(tonumber(PROMOTE), math.ceil(size / 2)), true)
  end
  if league > 1 and size > 1 then
    down = size - line_outside_ties(league, size - math.min(tonumber(PROMOTE), math.floor(size / 2)), false)
  end
  return up, down, size
end
