-- How many players the board may hold.

local most_players = math.huge

-- Drops the last player if there are too many, and returns who that was.
local function drop_excess(_standings) end
