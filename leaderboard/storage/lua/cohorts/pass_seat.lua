-- Gives the seat that `old` has in the hash `key` to `new`. cohorts.lua describes the hash.
-- The seat is given up if `new` is nil or has a seat already. `new` keeps the better of the two players' moves.

local function moves_of(key, cohort)
  return cmsgpack.unpack(redis.call('HGET', key, '>' .. cohort) or cmsgpack.pack({}))
end

function pass_seat(key, old, new)
  local cohort = redis.call('HGET', key, '=' .. old)
  if not cohort then return end
  local own_cohort, players = new and redis.call('HGET', key, '=' .. new), {}
  for _, player in ipairs({cmsgpack.unpack(redis.call('HGET', key, '#' .. cohort))}) do
    if player == old then player = not own_cohort and new end
    if player then players[#players + 1] = cmsgpack.pack(player) end
  end
  local moves = moves_of(key, cohort)
  local step = moves[old]
  moves[old] = nil
  redis.call('HSET', key, '#' .. cohort, table.concat(players), '>' .. cohort, cmsgpack.pack(moves))
  redis.call('HDEL', key, '=' .. old)
  if not new then return end
  cohort = own_cohort or cohort
  moves = moves_of(key, cohort)
  moves[new] = step and math.max(step, moves[new] or step) or moves[new]
  redis.call('HSET', key, '=' .. new, cohort, '>' .. cohort, cmsgpack.pack(moves))
end
