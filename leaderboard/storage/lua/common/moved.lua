-- The promotions and relegations that a set shows.
-- needs: zones

-- Returns how many go up and how many go down and, where those are not simply the first and the last, who they are.
local function shown_moves(standings)
  local up, down = zones(standings)
  return up, down, false
end

-- Call this before a set changes.
local function record_moves(_standings) end
