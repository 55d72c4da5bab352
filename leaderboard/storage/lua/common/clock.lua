-- commands: TIME

-- The server's time in Unix milliseconds, with a fraction.
local function clock()
  local time = redis.call('TIME')
  return time[1] * 1000 + time[2] / 1000
end
