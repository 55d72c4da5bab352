-- Applies one match or ranking, which the request gives as a step with a row for each player. Returns their results.
-- uses: write scores step submission ids? log?

return write(function()
  local field = request.id and 'match:' .. cmsgpack.pack(request.players) .. request.id
  local results = field and ids.recall_result(field, request.fingerprint)
  if results then return {results = results, duplicate = true} end

  if math.max(0, unpack(step.banned_rows())) == 1 then error({err = 'RANKTOP BANNED'}) end
  local sides, redo = step.plan({})
  if redo then return redo end
  if log then log.is_one_write = true end
  scores.commit(sides[1], sides)
  results = {}
  for i, side in ipairs(sides) do results[i] = submission.result_of(side) end
  if field then ids.remember_result(field, request.fingerprint, results) end
  return {results = results, duplicate = false}
end)
