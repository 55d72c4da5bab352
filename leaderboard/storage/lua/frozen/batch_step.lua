-- On a board with a cap apply_rows() runs twice, so discard the holds of the dry run.

local apply_rows_once = apply_rows

function apply_rows()
  changed_holds = {}
  return apply_rows_once()
end
