-- A league stays one sorted set, and COHORTS says who plays against whom in it:
--
--   =PLAYER  The number of the player's cohort.
--   #N       The players of cohort N, as MessagePack strings in a row.
--   >N       A MessagePack map from those of them who move to 1 for up or -1 for down.
--   seats    How many players have been given a seat. None is given twice, so no cohort can pass its size.
--   size     The rule `cohort` as it was at the first seat.
--   token    Identifies this league's moves in PENDING, which cohort_moves/members.lua describes.
-- keys: COHORTS[]
-- commands: HGET HMGET
-- Nil for a player without a seat.
local function cohort_of(league, player)
  return tonumber(redis.call('HGET', COHORTS[league], '=' .. player))
end

local function cohort_count(league)
  local seats, size = unpack(redis.call('HMGET', COHORTS[league], 'seats', 'size'))
  return seats and math.ceil(seats / size) or 0
end

-- Some may have no score, as after a ban.
local function cohort_players(league, cohort)
  return {cmsgpack.unpack(redis.call('HGET', COHORTS[league], '#' .. cohort) or '')}
end

local function cohort_moves(league, cohort)
  local packed = redis.call('HGET', COHORTS[league], '>' .. cohort)
  return packed and cmsgpack.unpack(packed) or {}
end
