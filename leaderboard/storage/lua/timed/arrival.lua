-- needs: clock
-- constants: SUMS_UP

local last_moment = nil

-- A moment is the time at which the server took a submission, made later than the one before.
-- With `count`, so many are set aside, and the first is returned.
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

-- The stamp of a player who arrives anew, in place of `present`. Nil leaves it to the clock.
local function stamp_for(standings, player, present)
  local forced, stamp = forced_stamps[standings .. ':' .. player], arrival and stamp_text(arrival)
  if forced ~= nil then return forced or present end
  -- A total is reached only with the latest of its parts.
  return SUMS_UP and stamp and present and present > stamp and present or stamp
end
