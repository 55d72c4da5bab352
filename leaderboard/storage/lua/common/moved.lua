-- The promotions and relegations that a set shows.
-- needs: zones

-- Returns how many go up and how many go down and, where those are not simply the first and the last, who they are.
local function shown_moves(standings)
  local up, down = zones(standings)
  return up, down, false
end

-- What `shown_moves` returns for moves that were recorded, without those of players who have since left the set.
local function remaining_moves(recorded, is_in_set)
  local moves, counts = {}, {[1] = 0, [-1] = 0}
  for player, step in pairs(recorded) do
    if is_in_set(player) then moves[player], counts[step] = step, counts[step] + 1 end
  end
  return counts[1], counts[-1], moves
end

-- Call this before a set changes.
local function record_moves(_standings) end
