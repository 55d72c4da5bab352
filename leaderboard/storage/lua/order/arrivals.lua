-- The order in which scores came. A stamp is a time of arrival in Unix microseconds, as 14 hexadecimal digits.
-- uses: text

-- In two halves, because %x holds 32 bits on a 32-bit server.
local function stamp_of(time)
  return string.format('%07x%07x', math.floor(time / 2 ^ 28), time % 2 ^ 28)
end

local function time_of(stamp)
  return tonumber(string.sub(stamp, 1, 7), 16) * 2 ^ 28 + tonumber(string.sub(stamp, 8), 16)
end

-- The player's stamp after a change of place, or nil if the clock must give one. `present` is their stamp, or false.
local function stamp_after(change, present)
  if change.stamp ~= nil then return change.stamp or present end
  local stamp = change.arrival and stamp_of(change.arrival)
  -- A sum is reached at the time of its latest score, so a backdated score does not make the stamp earlier.
  return SUMS_UP and stamp and present and present > stamp and present or stamp
end

-- Scores with the same time keep the order in which they came, so each gets a microsecond more than the one before.
-- This counts a score in the hash `key`, and returns those microseconds.
--
-- A counter for each time would make the hash grow without end, so times share a few thousand counters. After four
-- million scores in a season, a stamp can therefore be a millisecond late.
local function count_earlier(key, at)
  return redis.call('HINCRBY', key, text(at % 4093), '1') - 1
end

arrivals = {stamp_of = stamp_of, time_of = time_of, stamp_after = stamp_after, count_earlier = count_earlier}
