-- Applies one step of a batch, with one event for each set that changes, or with `request.singly` one for each score.
--
-- A batch's id remembers its progress, as {rows done, rows of those skipped, rows in all, 2 for matches}, and in a
-- second field its origin, as {digest of the rows, season, when the write began}. The step is skipped unless it is
-- the batch's next one, in that season. A backdated batch, which has `request.latest`, may go through many seasons.
-- uses: text clock write sets step ids log?

return write(function()
  local done, skipped, season, began = request.done, request.skipped, SEASON or false, request.write or nil
  local progress = request.id and ids.recall(request.id)
  if progress then
    local origin = ids.recall('origin:' .. request.id) or {request.digest, season}
    if progress[3] ~= request.total or origin[1] ~= request.digest then error({err = 'RANKTOP OTHER_BATCH'}) end
    done, skipped, began = progress[1], progress[2], origin[3]
    if not request.latest then season = origin[2] end
  end
  -- A batch that began before the board had seasons has no season to go on in.
  if progress and not season and SEASON and done < request.total
    or not progress and request.id and (done > 0 or request.only_resume)
  then
    error({err = 'RANKTOP BATCH_FORGOTTEN'})
  end
  if done ~= request.done or season ~= (SEASON or false) then return {done, skipped, season, false, began or false} end

  sets.is_quiet = not request.singly
  if log then log.is_one_write, log.write_began = true, began end
  local newly_skipped, reply = step.apply(step.banned_rows())
  if reply then return reply end
  done, skipped, began = done + #request.players, skipped + newly_skipped, log and log.write_began
  sets.publish_counts()
  -- A batch finishes in the season that it began in. Until then CALENDAR has the time of its last step, for claims.
  local claimable = SEASON or ENDS and 'final'
  if claimable and done < request.total and not request.latest then
    redis.call('HSET', CALENDAR, 'batch:' .. claimable, text(math.floor(clock())))
  elseif claimable then
    redis.call('HDEL', CALENDAR, 'batch:' .. claimable)
  end
  if request.id then
    local origin = {request.digest, season, began}
    ids.remember(request.id, {done, skipped, request.total, request.sides}, 'origin:' .. request.id, origin)
  end
  return {done, skipped, season, true, began or false}
end)
