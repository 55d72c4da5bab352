-- The step must have just those rows of a late player that were replayed. A ban of an opponent could change them.

local dry_run_unchecked = dry_run

function dry_run()
  local planned, skipped = dry_run_unchecked()
  for _, wanted in pairs(restated) do
    if wanted.met ~= wanted.row_count then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  end
  return planned, skipped
end
