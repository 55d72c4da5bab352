-- The id of a write for several players. It is remembered for each of them, so their order does not matter.
-- `fingerprints` and `results` have an item for each of the `players`, and a result may be false.
-- uses: ids

shared_ids = {}

local function field_of(player, id)
  return ids.field_of({player = player, id = '\255u' .. id})
end

-- The first results, if any. Refuses an id that came with only some of these players.
function shared_ids.recall(players, id, fingerprints)
  local results, known = {}, 0
  for i, player in ipairs(players) do
    local result = ids.recall_result(field_of(player, id), fingerprints[i])
    results[i], known = result ~= 0 and result, known + (result and 1 or 0)
  end
  if known > 0 and known < #results then error({err = 'RANKTOP OTHER_SCORE'}) end
  return known > 0 and results
end

function shared_ids.remember(players, id, fingerprints, results)
  for i, player in ipairs(players) do ids.remember_result(field_of(player, id), fingerprints[i], results[i] or 0) end
end
