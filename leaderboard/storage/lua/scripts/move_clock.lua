-- Moves a test clock by `request.by` milliseconds, or to the time `request.to`. KEYS[1] holds the clock's offset.
-- Every TTL runs down as far as the clock goes forward. Returns the time afterwards.
-- uses: clock

local offset = tonumber(redis.call('GET', KEYS[1])) or 0
local step = request.by or math.ceil(request.to - clock() - offset)
for _, key in ipairs(step > 0 and redis.call('KEYS', '*') or {}) do
  local left = redis.call('PTTL', key)
  if left >= 0 then redis.call('PEXPIRE', key, string.format('%.0f', left - step)) end
end
if step ~= 0 then redis.call('SET', KEYS[1], string.format('%.0f', offset + step)) end
return cmsgpack.pack(clock() + offset + step)
