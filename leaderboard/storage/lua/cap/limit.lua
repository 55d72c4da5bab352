-- needs: announce
-- keys: SCORES[]
-- args: CAP
-- commands: ZCARD

most_players = tonumber(CAP)

function drop_excess(standings)
  if redis.call('ZCARD', SCORES[standings]) <= most_players then return end
  local last = players_at(standings, -1, -1)[1]
  announce('remove', standings, last, record_of(standings, last))
  return last
end
