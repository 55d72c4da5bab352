-- LATEST has up to three MessagePack numbers for each player: the moment of their last entry, or 0; the latest time
-- that any of their entries or their base has, unless it is that moment; and how often they were restated since.
-- keys: LATEST[]
-- commands: HGET HSET

local function unpack_latest(packed)
  if not packed then return 0, 0, 0 end
  local moment, time, restated = cmsgpack.unpack(packed)
  return moment, time or moment, restated or 0
end

local function latest_of(standings, player)
  return unpack_latest(redis.call('HGET', LATEST[standings], player))
end

-- Call this when the player's history has changed other than by a new entry.
local function mark_restated(standings, player, least_time)
  local moment, time, restated = latest_of(standings, player)
  redis.call('HSET', LATEST[standings], player, cmsgpack.pack(moment, math.max(time, least_time), restated + 1))
end
