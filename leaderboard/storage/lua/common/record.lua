-- A record is all that a sorted set holds about a player. On most boards that is the score, and so a number.
-- needs: scores

-- Nil if the player has none.
local record_of = score_of

local function score_in(record)
  return record
end
