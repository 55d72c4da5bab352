-- needs: log

local end_step_unlogged = end_staging_step

function end_staging_step()
  write_log()
  return end_step_unlogged()
end
