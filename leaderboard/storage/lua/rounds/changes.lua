-- The list of rounds follows the records.
-- needs: round_list

local store_unlisted = store

function store(standings, player, old, new)
  store_unlisted(standings, player, old, new)
  local left = {}
  for _, round in ipairs(rounds_in(old)) do left[round.name] = true end
  for _, round in ipairs(rounds_in(new)) do
    if left[round.name] then left[round.name] = nil else join_round(standings, round.name) end
  end
  for name in pairs(left) do leave_round(standings, name) end
end
