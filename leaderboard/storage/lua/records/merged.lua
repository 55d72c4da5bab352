function rows_of(record)
  if type(record) == 'number' then return {{score = record, values = empty}} end
  return {{score = record.score, values = record.values, data = record.data or nil}}
end
