-- `request.modes`, if it is there, has a mode for each row.

local row_in_any_mode = row_at

function row_at(i)
  if request.modes then request.mode = request.modes[i] end
  return row_in_any_mode(i)
end
