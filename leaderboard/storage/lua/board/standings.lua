-- A board that is not a game has one sorted set. Scripts refer to a set by its number.

local standings_count = 1
-- The sets up to this one take submitted scores. Any after it follows from them, and holds nothing but scores.
local last_played = 1
-- The set that reads answer from.
local shown = 1

-- The set that reads about one player answer from.
local function shown_for(_player)
  return 1
end

-- The name of the league to find a player in.
local function home_of(_player)
  return false
end

-- The field of WRITERS that counts the set's updates.
local function counter_of(_standings)
  return '#'
end
