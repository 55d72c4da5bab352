-- needs: zones
-- keys: MOVES
-- args: CURRENT_END
-- commands: HSET

-- Stores who would leave a league if the season ended now.
local function note_moves(league)
  local moves, up, down = {}, zones(league)
  for _, player in ipairs(up > 0 and players_at(league, 0, up - 1) or {}) do moves[player] = league + 1 end
  for _, player in ipairs(down > 0 and players_at(league, -down, -1) or {}) do moves[player] = league - 1 end
  redis.call('HSET', MOVES, 'due', CURRENT_END, league, cmsgpack.pack(moves))
end
