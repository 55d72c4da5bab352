-- On a board with a cap the rows are gone through twice, and must be held once.

local apply_rows_once = apply_rows

function apply_rows()
  changed_holds = {}
  return apply_rows_once()
end
