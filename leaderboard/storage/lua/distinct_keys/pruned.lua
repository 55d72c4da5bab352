-- Prunes the distinct sort keys, in place of the index that they follow from.
-- keys: DISTINCT[]

function pruned_key(standings)
  return DISTINCT[standings]
end

prune_entry = forget_if_unused
