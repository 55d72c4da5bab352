-- A row can push a later row's player off the board, which a dry run does not see. So the dry run only raises the
-- refusals, and the real run works out each row again. A row that overflows only then is skipped.

function apply_step()
  dry_run()
  local apply_or_refuse = apply_score
  function apply_score(...)
    local succeeded, new = pcall(apply_or_refuse, ...)
    return succeeded and new
  end
  return apply_rows()
end
