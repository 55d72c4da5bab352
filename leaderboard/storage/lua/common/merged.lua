-- Merges two accounts' records with the board's own fold. These are pure functions.
-- needs: fold
-- constants: DEFAULT_MODE
-- Submissions that would give a newcomer this record.
local function rows_of(record)
  return {record}
end

-- Either record may be false. `later` has the names of the rounds, or '' for none, in which `other` scored last.
local function merged_record(kept, other, later)
  if not (kept and other) then return kept or other end
  local rows, record = rows_of(kept), nil
  for _, row in ipairs(rows_of(other)) do
    table.insert(rows, later[type(row) == 'table' and row.round or ''] and #rows + 1 or 1, row)
  end
  for _, row in ipairs(rows) do record = fold_record(DEFAULT_MODE, record, row) end
  return record or kept
end
