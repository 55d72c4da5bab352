-- Which sorted set takes a score.

-- Returns the set, and the names of its league and season if it has them.
local function route(_player, league)
  if league then error({err = 'RANKTOP NO_LEAGUE'}) end
  return 1
end
