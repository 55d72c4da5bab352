-- The id of a write for several players. It is remembered for each player, so their order does not matter.
-- `fingerprints` and `results` have an item for each of the `players`, and a result may be false.
-- uses: ids

shared_ids = {}

local function field_of(player, id)
  return ids.field_of({player = player, id = '\255u' .. id})
end

-- The first results, if any. Refuses unless the id came with exactly these players, in one write.
function shared_ids.recall(players, id, fingerprints)
  local results, write = {}, nil
  for i, player in ipairs(players) do
    local known = ids.recall_result(field_of(player, id), fingerprints[i]) or {}
    if i > 1 and known[2] ~= write then error({err = 'RANKTOP OTHER_SCORE'}) end
    results[i], write = known[1], known[2]
  end
  return write and results
end

local writes = 0

function shared_ids.remember(players, id, fingerprints, results)
  writes = writes + 1
  local write = string.sub(redis.sha1hex(WRITER_ID .. WRITE_NUMBER .. writes), 1, 12)
  for i, player in ipairs(players) do
    ids.remember_result(field_of(player, id), fingerprints[i], {results[i], write})
  end
end
