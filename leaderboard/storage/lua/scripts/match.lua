-- Applies one match, which the request gives as a step of two rows. Returns a result for each side.
-- uses: write scores step submission ids? log?

return write(function()
  local field = request.id and 'match:' .. cmsgpack.pack(request.players) .. request.id
  local results = field and ids.recall_result(field, request.fingerprint)
  if results then return {results = results, duplicate = true} end

  if step.banned_rows()[1] == 1 then error({err = 'RANKTOP BANNED'}) end
  local sides, redo = step.plan({})
  if redo then return redo end
  if log then log.is_one_write = true end
  scores.commit(sides[1], sides[2])
  results = {submission.result_of(sides[1]), submission.result_of(sides[2])}
  if field then ids.remember_result(field, request.fingerprint, results) end
  return {results = results, duplicate = false}
end)
