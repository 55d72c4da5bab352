-- The index changes with each sort key.

local store_unindexed = store

function store(standings, player, old, new)
  store_unindexed(standings, player, old, new)
  if old and new and sort_key(old) == sort_key(new) then return end
  if old then remove_entry(standings, member_of(standings, player, old)) end
  if new then insert_entry(standings, player, new) end
end
