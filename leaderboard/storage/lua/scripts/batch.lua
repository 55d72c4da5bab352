#!lua
-- Applies one step of a batch, with one event for each set that changes, or with `singly` one for each score.
-- Returns the batch's progress: {rows done, rows of those skipped, rows in all}. That is what its id remembers.
-- needs: begin_write ids batch_step quiet

local progress = request.id and (recall_id(request.id) or {0, 0, request.total})
  or {request.done, request.skipped, request.total}
local done, _, total = unpack(progress)
if total ~= request.total then error({err = 'RANKTOP OTHER_BATCH'}) end

if done == request.done then
  if not request.singly then stop_announcing() end
  progress = {done + #request.players, request.skipped + apply_step(), total}
  for standings, count in pairs(request.singly and {} or changes) do
    publish(standings, 'batch', ',"count":' .. count)
  end
  if request.id then remember_id(request.id, progress) end
end
local reply = cmsgpack.pack(progress)
-- needs: end_write
