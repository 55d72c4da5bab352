-- Changes a sorted set. A script opens a set before its first change, and the `close` part finishes every changed set.
-- needs: order
-- keys: SCORES[]
-- commands: PEXPIRETIME ZINCRBY ZADD ZREM

-- Each table starts with room for one set, which saves Lua from growing it.
-- For each open set, its PEXPIRETIME when it was opened.
local expiries = {false}
-- For each changed set, the number of scores that changed.
local changes = {nil}

-- A set that loses its last member loses its TTL too, even if the script then adds another.
local has_removed = false

-- May refuse, so call it before the script's first change.
local function open(standings)
  expiries[standings] = expiries[standings] or redis.call('PEXPIRETIME', SCORES[standings])
end

-- Marks a set as changed, so that `close` finishes it. It skips the checks of open().
local function touch(standings)
  expiries[standings] = redis.call('PEXPIRETIME', SCORES[standings])
  changes[standings] = changes[standings] or 0
end

-- `old` is nil for a newcomer and `new` for a removal; they must differ. `increment` is the one from fold().
local function store(standings, player, _old, new, increment)
  if increment then
    redis.call('ZINCRBY', SCORES[standings], text(increment), player)
  elseif new then
    redis.call('ZADD', SCORES[standings], text(new), player)
  else
    redis.call('ZREM', SCORES[standings], player)
    has_removed = true
  end
  changes[standings] = (changes[standings] or 0) + 1
end

-- Makes a player's next score take the place among equal scores that stamp_of() gave earlier.
local function restore_stamp(_standings, _stamp) end
