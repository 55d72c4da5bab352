-- Records that are kept for a limited time. Hash fields cannot expire in Redis 7.0, so records live in two hashes,
-- the current generation and the old one. The field '@' holds the time at which a generation began.
--
-- Managed servers evict any key that has a TTL. So these have one only while the board itself is going to end.
-- needs: clock deadline
-- commands: HGET UNLINK RENAME PERSIST HSET PEXPIRETIME

-- In milliseconds. Nil for a generation that has not begun.
local function generation_age(current)
  local began = tonumber(redis.call('HGET', current, '@'))
  return began and clock() - began
end

-- Call this before adding a record. Each is then kept for `lifetime` milliseconds at least.
local function rotate(current, old, age, lifetime)
  if age and age < lifetime then return end
  if age then
    redis.call('UNLINK', old)
    redis.call('RENAME', current, old)
    redis.call('PERSIST', old)
  end
  redis.call('HSET', current, '@', text(math.floor(clock())))
end

-- `board_end` is nil for a board that lasts.
local function expire_generations(current, old, lifetime, board_end)
  local deadline, expiry = board_end and math.floor(board_end + lifetime * 2.2), redis.call('PEXPIRETIME', current)
  if expiry == -2 or expiry == (deadline or -1) then return end
  expire(current, deadline)
  expire(old, deadline)
end

-- The `ids` part replaces this, in the scripts that are passed its keys.
local function expire_ids(_board_end) end
