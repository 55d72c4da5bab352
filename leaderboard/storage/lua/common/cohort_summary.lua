-- Where leagues are played in cohorts: the `count` of those in the shown set, and the player's `home` in their league.
local function cohort_summary(_player) end
