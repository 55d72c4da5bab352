-- A player who is removed from the game is a newcomer again, whatever move was due.
-- keys: PENDING
-- commands: HDEL
local remove_and_keep_move = remove

function remove(player)
  local removed = remove_and_keep_move(player)
  if not named then redis.call('HDEL', PENDING, '=' .. player) end
  return removed
end
