-- Gives the server's time in Unix milliseconds, with a fraction. The time stands still during a call.

local now

function clock()
  if not now then
    local time = redis.call('TIME')
    now = time[1] * 1000 + time[2] / 1000
  end
  return now
end
