-- needs: zone_moves
-- keys: MOVES
-- args: CURRENT_END
-- commands: HSET

-- Stores who would leave a league if the season ended now.
local function note_moves(league)
  redis.call('HSET', MOVES, 'due', CURRENT_END, league, packed_moves(league))
end
