-- needs: result
local submit_without_cohort = submit

function submit(submission)
  return with_receipt(submit_without_cohort(submission), submission.player)
end
