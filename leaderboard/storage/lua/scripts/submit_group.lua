#!lua
-- Applies the scores of concurrent callers. Each gets a result, or the text of a refusal, of its own.
-- needs: begin_write submission

local outcomes = request.submissions
for i = 1, #outcomes do
  local succeeded, outcome = pcall(submit, outcomes[i])
  outcomes[i] = not succeeded and outcome.err or outcome
end
local reply = cmsgpack.pack(outcomes)
-- needs: end_write
