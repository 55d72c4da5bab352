#!lua
-- Applies one step of a batch, with one event for each set that changes, or with `singly` one for each score.
-- A batch's id remembers its progress, as {rows done, rows of those skipped, rows in all, 2 for matches}, and in a
-- second field its origin, as {digest of the rows, season, when the write began}. The step is passed over unless it is
-- the next one, in that season. A backdated batch, which has `latest`, may go through many seasons.
-- needs: begin_write ids label batch_step quiet running_batch

check_details()
local done, skipped, season = request.done, request.skipped, season_label
local progress = request.id and recall_id(request.id)
if progress then
  local origin = recall_id('origin:' .. request.id) or {request.digest, season}
  if progress[3] ~= request.total or origin[1] ~= request.digest then error({err = 'RANKTOP OTHER_BATCH'}) end
  done, skipped, write_began = progress[1], progress[2], origin[3]
  if not request.latest then season = origin[2] end
end
-- A batch that began before the board had seasons has no season to go on in.
if progress and not season and season_label and done < request.total
  or not progress and request.id and (done > 0 or request.only_resume)
then
  error({err = 'RANKTOP BATCH_FORGOTTEN'})
end

local is_next = done == request.done and season == season_label
if is_next then
  if not request.singly then stop_announcing() end
  done, skipped = done + #request.players, skipped + apply_step()
  for standings, count in pairs(request.singly and {} or changes) do
    publish(standings, 'batch', ',"count":' .. count)
  end
  note_batch(done < request.total and not request.latest)
  if request.id then
    remember_id(request.id, {done, skipped, request.total, request.sides})
    remember_id('origin:' .. request.id, {request.digest, season, write_began})
  end
end
local reply = cmsgpack.pack({done, skipped, season, is_next, write_began or false})
-- needs: end_write
