-- When scores expire. Redis drops a TTL with a set's last member, so the board keeps a copy and restores it.
-- Times are Unix milliseconds, and nil is never.
-- needs: changes
-- keys: DEADLINE
-- commands: GET PEXPIREAT PERSIST

local stored_deadline = tonumber(redis.call('GET', DEADLINE))
-- end_write stores this if a script changes it.
local board_deadline = stored_deadline
-- When the rules stop keeping the season.
local kept_until = nil
-- The deadline of a set that has no other.
local default_deadline = nil

-- For an open set. Its own TTL wins, so that another program's EXPIRE and PERSIST work.
local function deadline_of(standings)
  local expiry = expiries[standings]
  return expiry > 0 and expiry or expiry == -2 and board_deadline or default_deadline
end

local function expire(key, deadline)
  if deadline then redis.call('PEXPIREAT', key, text(deadline)) else redis.call('PERSIST', key) end
end
