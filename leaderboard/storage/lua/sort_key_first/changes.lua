-- A stamp goes with its player.

local store_and_keep_stamp = store

function store(standings, player, old, new)
  store_and_keep_stamp(standings, player, old, new)
  if not new then forget_stamp(standings, player) end
end
