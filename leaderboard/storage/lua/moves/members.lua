-- A player's league allows for the moves that are due. A guest's score counts in that league's table, but only
-- their own league can move them.
-- needs: due_moves

local stored_league_of = league_of

function league_of(player)
  local own = stored_league_of(player)
  if not due_moves then return own end
  for league = own or 1, own or league_count do
    if moves_from(league)[player] then return moves_from(league)[player] end
  end
  return own
end
