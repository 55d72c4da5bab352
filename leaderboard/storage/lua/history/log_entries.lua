-- Reads the history. Each set that takes scores has a LOG: a stream whose ids are moments. An entry's one value is a
-- MessagePack list: the player, the amount, the score after it, the mode, how long before it the player's previous
-- entry came (0 for none), how long before it its write began, and a map of details or false. VOIDED has the ids of the
-- entries that were undone.
--
-- LATEST has three doubles for each player: the moment of their last entry, or 0; the latest time that any of their
-- entries or their base has; and how often they were restated since. One double stands for {moment, moment, 0}.

log_entries = {}

local function moment_of(id)
  return tonumber(string.sub(id, 1, -3))
end

-- 0 if the log is empty.
function log_entries.last_moment(set)
  local last = redis.call('XREVRANGE', LOG[set], '+', '-', 'COUNT', '1')[1]
  return last and moment_of(last[1]) or 0
end

-- The time that the first entry counts from, or nil.
function log_entries.first_time(set)
  local first = redis.call('XRANGE', LOG[set], '-', '+', 'COUNT', '1')[1]
  local details = first and cmsgpack.unpack(first[2][2])[7]
  return details and details.at or first and moment_of(first[1])
end

function log_entries.unpack_latest(packed)
  if not packed then return 0, 0, 0 end
  if #packed > 8 then return struct.unpack('>ddd', packed) end
  local moment = struct.unpack('>d', packed)
  return moment, moment, 0
end

function log_entries.latest_of(set, player)
  return log_entries.unpack_latest(redis.call('HGET', LATEST[set], player))
end

-- A client replays a player's history in several calls. The write that follows checks that this digest is the same.
function log_entries.version_of(player)
  local parts = {}
  for set = 1, LOG_COUNT do
    parts[set] = (redis.call('HGET', LATEST[set], player) or '') .. (redis.call('HGET', BASES[set], player) or '')
      .. (redis.call('HGET', LOG_METADATA[set], 'floor') or '')
      .. (HELD and redis.call('HGET', HELD[set], player) or '')
  end
  return redis.sha1hex(table.concat(parts, '/'))
end

-- As version_of(), for a trim. New entries do not change the revision.
function log_entries.revision()
  local parts = {}
  for set = 1, LOG_COUNT do
    local revision, floor = unpack(redis.call('HMGET', LOG_METADATA[set], 'revision', 'floor'))
    parts[set] = (revision or '') .. ' ' .. (floor or '')
  end
  return table.concat(parts, '/')
end
