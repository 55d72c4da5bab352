-- Stores one record together with its event.
-- needs: changes describe publish

-- Returns the player's ranks after and before. `kind` is the event's type.
local function announce(kind, standings, player, old, new, increment)
  local before = old and rank_of(standings, player, old)
  if old == new then return before, before end
  store(standings, player, old, new, increment)
  local after = new and rank_of(standings, player, new)
  publish(standings, kind, describe(player, old, new, before, after), player)
  return after, before
end
