-- Keeps fields for a limited time. Hash fields cannot expire in Redis 7.0, so they live in two hashes: the current
-- generation and the old one. The field '@' holds the time at which a generation began. Times are in milliseconds.
-- uses: text clock expiry

-- Nil for a generation that has not begun.
local function age_of(current)
  local began = tonumber(redis.call('HGET', current, '@'))
  return began and clock() - began
end

-- Call this before adding a field, which is then kept for `lifetime` at least.
local function rotate(current, old, age, lifetime)
  if age and age < lifetime then return end
  if age then
    redis.call('UNLINK', old)
    redis.call('RENAME', current, old)
    redis.call('PERSIST', old)
  end
  redis.call('HSET', current, '@', text(math.floor(clock())))
end

-- Managed servers evict any key that has a TTL. So the hashes have one only if the board ends, at `board_end`.
local function expire(current, old, lifetime, board_end)
  local deadline, present = board_end and math.floor(board_end + lifetime * 2.2), redis.call('PEXPIRETIME', current)
  if present == -2 or present == (deadline or -1) then return end
  expiry.apply(current, deadline)
  expiry.apply(old, deadline)
end

generations = {age_of = age_of, rotate = rotate, expire = expire}
