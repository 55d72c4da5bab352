-- needs: record

function split_row(row)
  local values = next(row.values) and row.values or nil
  if not (values or row.round or row.data) then return row.score end
  return row.score, {values = values, round = row.round, data = row.data, opponent = row.opponent, away = row.away}
end
