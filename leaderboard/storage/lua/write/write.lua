-- The sequence of every write. `work` makes the changes and returns the reply.
--
-- Redis does not roll back, so everything that can refuse must come before the first change.
-- uses: layout permissions lock expiry retries sets ids? foreign_sets? seasons? promotion? past_moves? seating?
-- uses: cohort_promotion? log? freeze? bystanders?

function write(work)
  local first_reply = retries.first_reply()
  if first_reply then return first_reply end
  local latest_season = layout()
  permissions(retries.has_permissions)
  lock()
  if bystanders then bystanders.plan() end
  if seasons then seasons.begin(latest_season) end
  if promotion then promotion.settle() end

  local reply = work()

  local changed = sets.changed
  if log then log.store(changed) end
  if freeze then freeze.store(changed) end
  sets.close()
  if seasons then seasons.close(changed) end
  if promotion then promotion.close(changed) end
  if past_moves then past_moves.close(changed) end
  if seating then seating.close(changed) end
  if cohort_promotion then cohort_promotion.close(changed) end
  if foreign_sets then foreign_sets.close() end
  local board_end = expiry.close()
  if ids then ids.close(board_end) end
  return retries.record(reply, board_end)
end
