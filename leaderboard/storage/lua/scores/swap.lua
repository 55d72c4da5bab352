-- Takes the records that the client has folded, if it folded them from the records that are there now.
--
-- `request.swaps` has a list for each row: the old record and then the new one, for each set that takes the score.
-- If the list is missing or an old record is wrong, the score gets a `redo` with the records that are there.
-- With `request.position` the old records are not compared, since head_to_head.lua has checked the whole history.
-- operations/writing/swaps.py is the client's side.
-- uses: forms

function swap(score)
  local changes, sent = score.changes, request.swaps and request.swaps[score.row]
  local holds = sent
  for i = 1, request.position and 0 or #changes do
    holds = holds and forms.is_same(changes[i].old, sent[2 * i - 1])
  end
  score.redo = not holds and {records = {}}
  for i, change in ipairs(changes) do
    if score.redo then
      score.redo.records[i] = forms.to_wire(change.old)
    elseif forms.is_same(change.old, sent[2 * i]) then
      change.new = change.old
    else
      change.new = forms.from_wire(sent[2 * i])
    end
  end
end
