-- Publishes one event for every sorted set of the board.
-- needs: standings publish

local function broadcast(kind, fields)
  for standings = 1, standings_count do publish(standings, kind, fields) end
end
