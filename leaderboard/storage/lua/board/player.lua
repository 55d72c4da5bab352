-- Changes to one player's place on the board, other than a submitted score.
-- needs: announce banned_scores

-- Gives the player scores[n] in each set n; false removes the score. Returns whether anything changed.
local function restate(kind, player, scores)
  open(1)
  local old, new = checked_record(1, player), scores[1] or nil
  announce(kind, 1, player, old, new)
  return old ~= new
end

-- Returns whether the player had a score.
local function remove(player)
  local removed = restate('remove', player, {false})
  return forget_banned_scores(player) or removed
end
