-- needs: moved

local store_unrecorded = store

function store(standings, player, old, new, increment)
  record_moves(standings)
  store_unrecorded(standings, player, old, new, increment)
end
