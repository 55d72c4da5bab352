-- The label of the season that the script works on, or false.

local season_label = false
