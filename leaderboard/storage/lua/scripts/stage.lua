#!lua
-- Applies one step of a batch to the staged standings. With no rows, it only finds out whether the board refuses.
-- needs: begin_write batch_step limit quiet staging
-- keys: BANS
-- commands: SCARD

route('')
check_details()
stop_announcing()
-- Banned players are taken out only at the changeover, so let them in and leave room for them.
most_players = most_players + redis.call('SCARD', BANS)
function has_bans()
  return false
end
if #request.players > 0 then apply_step() end
local reply = cmsgpack.pack({sizes = end_staging_step(), rows = #request.players, write = write_began})
-- needs: end_write
