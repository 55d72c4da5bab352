-- Under first-come ties each player has a stamp, which is their time of arrival.
-- The index's metadata holds it under '=' and the id, and the latest stamp under 'last'.
-- needs: clock arrival
-- keys: INDEX_METADATA[]
-- commands: HGET HSET HDEL

-- For each set, the latest stamp as a number. The `close` part stores it.
local last_stamps = {}
-- For each set, the stamp that its next score takes in place of a new one.
local restored_stamps = {}

-- False if the player has none.
local function stored_stamp(standings, player)
  return redis.call('HGET', INDEX_METADATA[standings], '=' .. player)
end

local function forget_stamp(standings, player)
  redis.call('HDEL', INDEX_METADATA[standings], '=' .. player)
end

-- Returns the player's new stamp.
local function restamp(standings, player)
  local metadata, stamp = INDEX_METADATA[standings], restored_stamps[standings]
  restored_stamps[standings] = nil
  if not stamp then
    -- Stamps are times, in microseconds, so that one that is restored after a ban still sorts before later ones.
    local last = 1 + (last_stamps[standings]
      or math.max(tonumber(redis.call('HGET', metadata, 'last')) or 0, math.floor(clock() * 1000)))
    last_stamps[standings], stamp = last, stamp_text(last)
  end
  redis.call('HSET', metadata, '=' .. player, stamp)
  return stamp
end
