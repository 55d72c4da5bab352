-- The index of first-come ties has a member for each player: a stamp, which is the time of arrival in 14 hexadecimal
-- digits, and then the id. Its scores are turned so that the best is lowest, and equal ones sort by stamp.
-- The metadata holds each player's stamp under '=' and the id, and the latest stamp under 'last'.
-- needs: scores clock
-- keys: INDEX[] INDEX_METADATA[]
-- constants: DESCENDING
-- commands: HGET ZSCORE ZCARD ZREM HDEL HSET ZADD

-- For each set, the latest stamp as a number. The `close` part stores it.
local last_stamps = {}
-- For each set, the stamp that its next score takes in place of a new one.
local restored_stamps = {}

-- From a score to the index's, or back.
local function turned(score)
  return DESCENDING and 0 - score or score
end

local function member_of(standings, player)
  return (redis.call('HGET', INDEX_METADATA[standings], '=' .. player) or '') .. player
end

local function player_in(member)
  local stamp_length = 14
  return string.sub(member, stamp_length + 1)
end

local function index_holds(standings, player, score)
  return tonumber(redis.call('ZSCORE', INDEX[standings], member_of(standings, player))) == turned(score)
end

local function index_size(standings)
  return redis.call('ZCARD', INDEX[standings])
end

local function update_index(standings, player, old, new)
  local metadata, stamp = INDEX_METADATA[standings], restored_stamps[standings]
  if old then redis.call('ZREM', INDEX[standings], member_of(standings, player)) end
  if not new then return redis.call('HDEL', metadata, '=' .. player) end
  restored_stamps[standings] = nil
  if not stamp then
    -- Stamps are times, in microseconds, so that one that is restored after a ban still sorts before later ones.
    local last = 1 + (last_stamps[standings]
      or math.max(tonumber(redis.call('HGET', metadata, 'last')) or 0, math.floor(clock() * 1000)))
    -- In two halves, because %x holds only 32 bits on a 32-bit server.
    last_stamps[standings], stamp = last, string.format('%07x%07x', math.floor(last / 2 ^ 28), last % 2 ^ 28)
  end
  redis.call('HSET', metadata, '=' .. player, stamp)
  redis.call('ZADD', INDEX[standings], text(turned(new)), stamp .. player)
end

-- The next three repair an index; dense/index.lua describes them.

local function prune_entry(standings, member, score)
  if score_of(standings, player_in(member)) == turned(score) then return false end
  redis.call('ZREM', INDEX[standings], member)
  redis.call('HDEL', INDEX_METADATA[standings], '=' .. player_in(member))
  return true
end

local function add_entry(standings, player, score)
  update_index(standings, player, score, score)
end

local function complete_index(_standings) end
