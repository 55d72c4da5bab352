-- The index changes with each score.

local store_without_index = store

function store(standings, player, old, new, increment)
  store_without_index(standings, player, old, new, increment)
  update_index(standings, player, old, new)
end
