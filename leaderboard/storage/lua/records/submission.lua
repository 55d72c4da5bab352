-- `submission.details` may have values, round and data. With the amount, they make the row that is folded.
-- needs: fit result

local submit_row = submit

function submit(submission)
  local details = submission.details or empty
  local row = {score = submission.amount, values = details.values or empty, round = details.round, data = details.data}
  check_values(row.values)
  check_round(row.round)
  submission.amount, submission.details = row, nil
  return with_scores(submit_row(submission))
end
