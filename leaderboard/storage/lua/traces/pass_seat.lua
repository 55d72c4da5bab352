-- Gives the seat that `old` has in a hash of cohorts to `new`. Nobody gets it if that is nil or has one already.
-- cohorts/seats.lua describes the hash.
-- commands: HGET HEXISTS HSET HDEL
local function pass_seat(key, old, new)
  local cohort = redis.call('HGET', key, '=' .. old)
  if not cohort then return end
  if new and redis.call('HEXISTS', key, '=' .. new) == 1 then new = nil end
  local players = {}
  for _, player in ipairs({cmsgpack.unpack(redis.call('HGET', key, '#' .. cohort))}) do
    if player ~= old or new then players[#players + 1] = cmsgpack.pack(player == old and new or player) end
  end
  local moves = cmsgpack.unpack(redis.call('HGET', key, '>' .. cohort) or cmsgpack.pack({}))
  if new then
    moves[new] = moves[old]
    redis.call('HSET', key, '=' .. new, cohort)
  end
  moves[old] = nil
  redis.call('HSET', key, '#' .. cohort, table.concat(players), '>' .. cohort, cmsgpack.pack(moves))
  redis.call('HDEL', key, '=' .. old)
end
