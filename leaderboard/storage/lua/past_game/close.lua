-- needs: zone_moves
-- keys: MOVED MOVES
-- args: SEASON_END
-- commands: HGET HSET HDEL

-- The rest of a batch that began in this season counts towards its moves, unless another write has settled those.
if request and request.continues and redis.call('HGET', MOVES, 'due') == SEASON_END then
  for league in pairs(changes) do
    if league ~= hall then
      redis.call('HSET', MOVES, league, packed_moves(league))
      redis.call('HDEL', MOVED, league_name(league))
    end
  end
end
-- The record of the moves lives as long as the season.
expire(MOVED, board_deadline and math.min(board_deadline, default_deadline or math.huge) or default_deadline)
