-- A score whose id has been seen for this player changes nothing, and gives the first result again.
-- needs: ids

local submit_anew = submit

function submit(submission)
  if not submission.id then return submit_anew(submission) end
  local field = #submission.player .. ':' .. submission.player .. submission.id
  local result = recall_result(field, submission.fingerprint)
  if result then
    local duplicate_field = 7
    result[duplicate_field] = true
  else
    result = submit_anew(submission)
    remember_result(field, submission.fingerprint, result)
  end
  return result
end
