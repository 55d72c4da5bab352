local merged_in_any_order = merged_record

function rows_of(record)
  local rounds, rows = {unpack(rounds_in(record))}, {}
  rounds[#rounds + 1] = type(record) == 'table' and record.own or nil
  for i, round in ipairs(rounds) do
    rows[i] = {
      score = round.score, values = round.values or empty, round = round.name, data = round.data,
      opponent = round.opponent,
    }
  end
  return rows
end

function merged_record(kept, other, later)
  local record = merged_in_any_order(kept, other, later)
  if type(record) == 'table' and type(other) == 'table' then
    record.round, record.round_order = nil, other.round_order
  end
  return record
end
