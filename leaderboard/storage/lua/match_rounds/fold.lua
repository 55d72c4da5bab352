-- A round remembers the opponent, so that only the same pairing can replace a match. Any other row would take the match
-- from one side and leave it with the other.

local fold_any_row = fold_record

function fold_record(mode, old, row)
  for _, round in ipairs(mode == 'add' and empty or rounds_in(old)) do
    if round.name == row.round and round.opponent ~= row.opponent then error({err = 'RANKTOP ROUND_TAKEN'}) end
  end
  local new = fold_any_row(mode, old, row)
  if new ~= old and new.round then new.round.opponent = row.opponent end
  return new
end
