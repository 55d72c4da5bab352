-- LATEST has three doubles for each player: the moment of their last entry, or 0; the latest time that any of their
-- entries or their base has; and how often they were restated since. The last two are left out where they add nothing.
-- keys: LATEST[]
-- commands: HGET HSET

local function unpack_latest(packed)
  if not packed then return 0, 0, 0 end
  if #packed > 8 then return struct.unpack('>ddd', packed) end
  local moment = struct.unpack('>d', packed)
  return moment, moment, 0
end

local function latest_of(standings, player)
  return unpack_latest(redis.call('HGET', LATEST[standings], player))
end

-- Call this when the player's history has changed other than by a new entry.
local function mark_restated(standings, player, least_time)
  local moment, time, restated = latest_of(standings, player)
  local packed = struct.pack('>ddd', moment, math.max(time, least_time), restated + 1)
  redis.call('HSET', LATEST[standings], player, packed)
end
