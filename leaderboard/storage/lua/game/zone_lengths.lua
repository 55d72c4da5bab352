-- The promotion and relegation zones of a league or cohort. Neither passes the middle, and a tie across its line stays.
-- needs: leagues
-- args: PROMOTE
-- `line` is as line_outside_ties().
local function zone_lengths(league, size, line)
  local most, up, down = tonumber(PROMOTE), 0, 0
  if league < league_count and size > 0 then up = line(league, math.min(most, math.ceil(size / 2)), true) end
  if league > 1 and size > 1 then down = size - line(league, size - math.min(most, math.floor(size / 2)), false) end
  return up, down
end
