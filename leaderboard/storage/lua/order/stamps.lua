-- Under first-come ties each player has a stamp. INDEX_METADATA holds it under '=' and the id, and under 'last' the
-- latest time that the clock gave.
-- uses: text clock arrivals

local last_times = {}

-- False if the player has none.
local function stored(set, player)
  return redis.call('HGET', INDEX_METADATA[set], '=' .. player)
end

local function forget(set, player)
  redis.call('HDEL', INDEX_METADATA[set], '=' .. player)
end

-- Stores the stamp of a player whose place changes, and returns it.
local function renew(change, present)
  local set, stamp = change.set, arrivals.stamp_after(change, present)
  local key, field = INDEX_METADATA[set], '=' .. change.player
  if stamp then
    redis.call('HSET', key, field, stamp)
    return stamp
  end
  -- Stamps are times and not a count, so that one which comes back after a ban still sorts before later ones.
  local last = last_times[set] or math.max(tonumber(redis.call('HGET', key, 'last')) or 0, math.floor(clock() * 1000))
  last_times[set], stamp = last + 1, arrivals.stamp_of(last + 1)
  redis.call('HSET', key, field, stamp, 'last', text(last + 1))
  return stamp
end

stamps = {stored = stored, forget = forget, renew = renew}
