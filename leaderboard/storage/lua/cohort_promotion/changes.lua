-- A player's due move is settled before anything can note another for them.
-- keys: MEMBERS PENDING
-- commands: HSET HDEL
local function settle_move(player)
  local name, is_due = due_move(player)
  if name then redis.call('HSET', MEMBERS, player, name) end
  if is_due then redis.call('HDEL', PENDING, '=' .. player) end
end

local seat_unsettled = seat

function seat(league, player)
  settle_move(player)
  return seat_unsettled(league, player)
end
