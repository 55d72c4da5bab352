-- Stores finished rows. Each of `request.rows` has a `player`, and may have the `record` that the board is to show, in
-- its wire form, and a `hold` as freeze.lua describes it. The last rows of a follow-up have `request.ends_follow_up`.
-- uses: write sets forms accounts freeze?

return write(function()
  -- Reading a record refuses an index that is out of step.
  for _, row in ipairs(request.rows) do accounts.record(1, row.player) end
  sets.is_quiet = request.quietly
  for _, row in ipairs(request.rows) do
    if row.record ~= nil then
      accounts.put(row.record and 'score' or 'remove', 1, row.player, forms.from_wire(row.record), false)
    end
    if row.hold then freeze.put(1, row.player, row.hold) end
  end
  if request.ends_follow_up then redis.call('HDEL', LOG_METADATA[1], 'follow-up') end
  sets.publish_counts()
  return true
end)
