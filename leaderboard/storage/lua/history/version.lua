-- A client replays a player's history in several calls. The write that follows checks that it has not changed since.
-- keys: LATEST[] BASES[] LOG_METADATA[]
-- args: LOG_COUNT
-- commands: HGET HMGET

local function version_in(standings, player)
  return (redis.call('HGET', LATEST[standings], player) or '') .. (redis.call('HGET', BASES[standings], player) or '')
    .. (redis.call('HGET', LOG_METADATA[standings], 'floor') or '')
end

local function version_of(player)
  local parts = {}
  for standings = 1, tonumber(LOG_COUNT) do parts[standings] = version_in(standings, player) end
  return redis.sha1hex(table.concat(parts, '/'))
end

-- The version that a trim checks. New entries do not change it.
local function revision_of_logs()
  local parts = {}
  for standings = 1, tonumber(LOG_COUNT) do
    local revision, floor = unpack(redis.call('HMGET', LOG_METADATA[standings], 'revision', 'floor'))
    parts[standings] = (revision or '') .. ' ' .. (floor or '')
  end
  return table.concat(parts, '/')
end

-- On a frozen board, `since` and `from` of the player's hold; else false.
local function secret_from(_standings, _player)
  return false
end
