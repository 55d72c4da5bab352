-- Stands in for `redis` on a test clock. It adds the clock's offset to the server's time, and converts the expiries
-- that the script reads and sets. ../../clock_shift.py puts this module before a whole script.

local offset = tonumber(redis.call('GET', 'ranktop:test-clock')) or 0

local function unshifted(time)
  return string.format('%.0f', math.max(1, time - offset))
end

local function call(command, ...)
  local first, second, option, time = ...
  if command == 'PEXPIREAT' then return redis.call('PEXPIREAT', first, unshifted(second)) end
  if command == 'SET' and option == 'PXAT' then return redis.call('SET', first, second, option, unshifted(time)) end
  local reply = redis.call(command, ...)
  if command == 'PEXPIRETIME' and reply > 0 then return reply + offset end
  if command ~= 'TIME' then return reply end
  local now = reply[1] * 1e6 + reply[2] + offset * 1e3
  return {string.format('%.0f', math.floor(now / 1e6)), string.format('%.0f', now % 1e6)}
end

test_clock = setmetatable({call = call}, {__index = redis})
