-- The mode 'retract' takes a row off the board again. It changes nothing unless the record still matches the row.

local fold_submission = fold_record

function fold_record(mode, old, row)
  if mode == 'retract' then return old and retracted(old, row) end
  return fold_submission(mode, old, row)
end
