-- The index is checked before a set changes, and changes with it.
-- keys: INDEX[] INDEX_METADATA[]
-- commands: UNLINK

local open_set = open

function open(standings)
  if expiries[standings] then return end
  -- An index can outlive a set that another program deleted.
  if checked_size(standings) == 0 then redis.call('UNLINK', INDEX[standings], INDEX_METADATA[standings]) end
  open_set(standings)
end

local store_in_set = store

function store(standings, player, old, new, increment)
  store_in_set(standings, player, old, new, increment)
  update_index(standings, player, old, new)
end
