-- needs: zones order

-- A map from each player in a league's zones to `going_up` or `going_down`.
local function zone_moves(league, going_up, going_down)
  local moves, up, down = {}, zones(league)
  for _, player in ipairs(up > 0 and players_at(league, 0, up - 1) or {}) do moves[player] = going_up end
  for _, player in ipairs(down > 0 and players_at(league, -down, -1) or {}) do moves[player] = going_down end
  return moves
end

-- A league's field in MOVES: a MessagePack map from each player in its zones to their next league.
local function packed_moves(league)
  return cmsgpack.pack(zone_moves(league, league + 1, league - 1))
end
