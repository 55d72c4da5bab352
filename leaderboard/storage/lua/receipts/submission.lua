-- needs: result

local submit_without_receipt = submit

function submit(submission)
  return with_receipt(submit_without_receipt(submission), submission.player)
end
