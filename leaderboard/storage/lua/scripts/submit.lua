-- Applies one score. The request is the score, as submission.lua describes it.
-- uses: plain?

if plain then return plain end

-- uses: write scores submission

return write(function()
  request.row = 1
  return submission.submit(request) or scores.to_redo({request})
end)
