-- keys: INDEX[]

-- The sorted set whose members prune_entry() takes.
local function pruned_key(standings)
  return INDEX[standings]
end
