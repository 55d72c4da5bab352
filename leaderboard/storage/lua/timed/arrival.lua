-- needs: clock
-- constants: SUMS_UP

local last_moment = nil

-- A moment is the time at which the server took a submission, made later than the one before.
-- With `count`, it reserves that many moments and returns the first.
local function next_moment(_standings, count)
  local moment = (last_moment or math.floor(clock() * 1000)) + 1
  last_moment = moment + (count or 1) - 1
  return moment
end

-- By set and player, the stamp that a replay or a freeze has worked out. False keeps the player's present one.
local forced_stamps = {}

local function force_stamp(standings, player, stamp)
  forced_stamps[standings .. ':' .. player] = stamp or false
end

-- A player's next stamp, given their `present` one. Nil means the server's clock.
local function stamp_for(standings, player, present)
  local forced, stamp = forced_stamps[standings .. ':' .. player], arrival and stamp_text(arrival)
  if forced ~= nil then return forced or present end
  -- A sum is reached at the time of its latest score, so a backdated one does not make the stamp earlier.
  return SUMS_UP and stamp and present and present > stamp and present or stamp
end
