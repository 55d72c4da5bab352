-- The index of dense ties holds each distinct score. Its metadata holds the number of players.
-- needs: scores
-- keys: SCORES[] INDEX[] INDEX_METADATA[]
-- commands: ZSCORE HGET ZREM ZADD HINCRBY HSET ZCARD

local function index_holds(standings, _player, score)
  return redis.call('ZSCORE', INDEX[standings], text(score))
end

local function index_size(standings)
  return tonumber(redis.call('HGET', INDEX_METADATA[standings], 'players')) or 0
end

-- Call it after the set has changed.
local function update_index(standings, _player, old, new)
  old, new = old and text(old), new and text(new)
  if old and count_equal(SCORES[standings], old) == 0 then redis.call('ZREM', INDEX[standings], old) end
  if new then redis.call('ZADD', INDEX[standings], new, new) end
  if not (old and new) then redis.call('HINCRBY', INDEX_METADATA[standings], 'players', new and 1 or -1) end
end

-- The next three repair an index. Its number of players stays wrong until the end, so that nobody trusts it meanwhile.

-- Removes an entry that does not match the set. Returns whether it did.
local function prune_entry(standings, member, score)
  if count_equal(SCORES[standings], text(score)) > 0 then return false end
  redis.call('ZREM', INDEX[standings], member)
  redis.call('HSET', INDEX_METADATA[standings], 'players', -1)
  return true
end

local function add_entry(standings, _player, score)
  redis.call('ZADD', INDEX[standings], text(score), text(score))
  redis.call('HSET', INDEX_METADATA[standings], 'players', -1)
end

local function complete_index(standings)
  redis.call('HSET', INDEX_METADATA[standings], 'players', redis.call('ZCARD', SCORES[standings]))
end
