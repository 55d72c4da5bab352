-- Brings the sets that follow from the others in line with `records`, which has one player's record for each set.
-- Returns the number of a set whose record has changed.

local function derive(_records) end
