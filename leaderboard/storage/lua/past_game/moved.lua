-- A season's moves follow from its standings and rules as they were at its end. So before either changes, the moves
-- are recorded: for each league, a MessagePack map from player to 1 for up or -1 for down.
-- needs: leagues zone_moves
-- keys: MOVED
-- commands: HGET HEXISTS HSET

local moves_by_zones = shown_moves

function shown_moves(league)
  local packed = redis.call('HGET', MOVED, league_name(league))
  if not packed then return moves_by_zones(league) end
  return remaining_moves(cmsgpack.unpack(packed), function(player) return score_of(league, player) end)
end

function record_moves(league)
  if league >= hall or redis.call('HEXISTS', MOVED, league_name(league)) == 1 then return end
  redis.call('HSET', MOVED, league_name(league), cmsgpack.pack(zone_moves(league, 1, -1)))
end
