-- With cohorts, returns their `count` in the shown league, and as `home` the number of the player's own cohort.
local function cohort_summary(_player) end
