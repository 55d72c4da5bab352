-- needs: fit result

local submit_row = submit

function submit(submission)
  submission.amount, submission.details = checked_row(submission), nil
  return with_scores(submit_row(submission))
end
