local function rounds_in(record)
  return type(record) == 'table' and record.rounds or empty
end
