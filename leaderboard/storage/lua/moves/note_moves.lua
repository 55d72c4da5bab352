-- needs: zone_moves
-- keys: MOVES
-- args: CURRENT_END
-- commands: HSET

-- Stores who would leave a league if the season ended now.
local function note_moves(league)
  redis.call('HSET', MOVES, 'due', CURRENT_END, league, cmsgpack.pack(zone_moves(league, league + 1, league - 1)))
end
