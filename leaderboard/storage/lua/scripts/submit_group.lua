-- Applies the scores of several callers in order. Each gets a result, or the text of a refusal, of its own.
-- It stops at a score that must be sent again, and the `redo` then also covers all the later scores.
-- uses: write sets scores submission ids out_of_step?

return write(function()
  -- During a rebuild the whole call is refused and the client waits, where otherwise single scores would fail.
  for set = 1, out_of_step and redis.call('EXISTS', REBUILDING) == 1 and SET_COUNT or 0 do sets.open(set) end
  local outcomes, unsent = {}, {}
  for row, score in ipairs(request.submissions) do
    score.row = row
    if unsent[1] then
      score.is_repeat = score.id and ids.recall(ids.field_of(score))
      pcall(function()
        if score.is_repeat then return end
        submission.check_fit(score)
        scores.plan(score)
      end)
    else
      local succeeded, outcome = pcall(submission.submit, score)
      outcomes[row] = not succeeded and outcome.err or outcome
    end
    if not outcomes[row] then unsent[#unsent + 1] = score end
  end
  local reply = scores.to_redo(unsent) or {}
  reply.outcomes = outcomes
  return reply
end)
