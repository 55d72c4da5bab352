-- Every accepted score is logged, even one that changes nothing: it may count once a better one is undone.
-- needs: log

-- Returns the amount and the details of a submission's entry.
local function entry_of(submitted)
  local amount, details = split_row(submitted.row)
  -- Under rolling windows, a score that one window has accepted counts in all of them.
  local only_existing = submitted.only_existing and window_count == 1 or nil
  if submitted.at or only_existing then
    details = details or {}
    details.at, details.only_existing = submitted.at, only_existing
    details.after = submitted.arrival ~= submitted.at and submitted.arrival - submitted.at or nil
  end
  return amount, details
end

local apply_unlogged = apply_submitted

function apply_submitted(submitted)
  local new, rank, old, old_rank = apply_unlogged(submitted)
  if new or not submitted.only_existing then
    local amount, details = entry_of(submitted)
    log(submitted.standings, submitted.moment, submitted.player, amount, score_in(new), submitted.mode, details)
  end
  return new, rank, old, old_rank
end
