-- needs: order zone_lengths
-- keys: SCORES[]
-- commands: ZCARD
-- Also returns the league's size.
function zones(league)
  if league == hall then return 0, 0 end
  local size = redis.call('ZCARD', SCORES[league])
  local up, down = zone_lengths(league, size, line_outside_ties)
  return up, down, size
end
