-- How many players of a sorted set go up, and how many go down, if the season ends now.

local function zones(_standings)
  return 0, 0
end
