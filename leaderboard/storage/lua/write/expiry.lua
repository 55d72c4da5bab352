-- When scores expire. Redis drops a TTL with a set's last member, so the board keeps a copy in DEADLINE.
-- A deadline is a time in Unix milliseconds, and nil is never.
-- uses: text clock

local stored = tonumber(redis.call('GET', DEADLINE))

expiry = {
  -- The board's own deadline. close() stores it if a script changes it.
  board = stored,
  -- The deadline that `keep` gives. A season has none until it is over, since a key with a TTL can be evicted.
  default = IS_OVER and SEASON_EXPIRY or nil,
  -- For each set that the script has opened, its PEXPIRETIME before any change.
  before = {nil},
  of = nil, of_season = nil, apply = nil, close = nil,
}

-- The deadline of an open set. The set's own TTL wins, so that another program's EXPIRE and PERSIST work.
function expiry.of(set)
  if WINDOWS and set > 1 then return WINDOWS[set].expires end
  local before = expiry.before[set]
  local deadline = before > 0 and before or before == -2 and expiry.board or expiry.default
  if expiry.default then return math.min(deadline, expiry.default) end
  -- The first release gave the current season the TTL of `keep` too. Drop that TTL, unless the user set it.
  return (deadline ~= SEASON_EXPIRY or expiry.board == SEASON_EXPIRY) and deadline or nil
end

-- The deadline of a key that belongs to the season as a whole.
function expiry.of_season()
  return expiry.board and math.min(expiry.board, expiry.default or math.huge) or expiry.default
end

function expiry.apply(key, deadline)
  if deadline then redis.call('PEXPIREAT', key, text(deadline)) else redis.call('PERSIST', key) end
end

-- Stores the board's deadline. Returns when the board ends: now if there is no board, and nil if it lasts.
function expiry.close()
  if expiry.board and expiry.board ~= stored then
    redis.call('SET', DEADLINE, text(expiry.board), 'PXAT', text(expiry.board))
  elseif stored and not expiry.board then
    redis.call('UNLINK', DEADLINE)
  end
  -- An expiry ends only one season, and the board goes on.
  if SEASON then return nil end
  if expiry.board or KNOWN_RULES ~= '' then return expiry.board end
  return redis.call('EXISTS', SCORES[IS_STAGED and SET_COUNT + 1 or 1], BANS, RULES) == 0 and clock() or nil
end
