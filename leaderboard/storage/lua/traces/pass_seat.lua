-- Gives the seat that `old` has in a hash of cohorts to `new`. Nobody gets it if that is nil or has one already;
-- `new` then keeps the better of the two moves.
-- cohorts/seats.lua describes the hash.
-- commands: HGET HSET HDEL
local function moves_of_cohort(key, cohort)
  return cmsgpack.unpack(redis.call('HGET', key, '>' .. cohort) or cmsgpack.pack({}))
end

local function pass_seat(key, old, new)
  local cohort = redis.call('HGET', key, '=' .. old)
  if not cohort then return end
  local own_cohort, players = new and redis.call('HGET', key, '=' .. new), {}
  for _, player in ipairs({cmsgpack.unpack(redis.call('HGET', key, '#' .. cohort))}) do
    if player == old then player = not own_cohort and new end
    if player then players[#players + 1] = cmsgpack.pack(player) end
  end
  local moves = moves_of_cohort(key, cohort)
  local step = moves[old]
  moves[old] = nil
  redis.call('HSET', key, '#' .. cohort, table.concat(players), '>' .. cohort, cmsgpack.pack(moves))
  redis.call('HDEL', key, '=' .. old)
  if not new then return end
  cohort = own_cohort or cohort
  moves = moves_of_cohort(key, cohort)
  moves[new] = step and math.max(step, moves[new] or step) or moves[new]
  redis.call('HSET', key, '=' .. new, cohort, '>' .. cohort, cmsgpack.pack(moves))
end
