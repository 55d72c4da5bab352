#!lua flags=allow-oom
-- Moves a test clock by `request.by` milliseconds, or to the time `request.to`. Every TTL runs down as far as the clock
-- goes forward. Returns the time afterwards.
-- needs: request clock
-- keys: CLOCK_OFFSET
-- commands: GET SET KEYS PTTL PEXPIRE
local offset = tonumber(redis.call('GET', CLOCK_OFFSET)) or 0
local step = request.by or math.ceil(request.to - clock() - offset)
for _, key in ipairs(step > 0 and redis.call('KEYS', '*') or {}) do
  local left = redis.call('PTTL', key)
  if left >= 0 then redis.call('PEXPIRE', key, string.format('%.0f', left - step)) end
end
if step ~= 0 then redis.call('SET', CLOCK_OFFSET, string.format('%.0f', offset + step)) end
return cmsgpack.pack(clock() + offset + step)
