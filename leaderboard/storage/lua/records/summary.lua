-- needs: rows

local function summary_of(record)
  return type(record) == 'table' and pack_record(record) or bare_record
end

function summarise(records)
  local packed = {struct.pack('>BH', 0xdc, 1 + 4 * #records) .. no_names}
  for i = 1, #records do packed[i + 1] = summary_of(records[i]) end
  return table.concat(packed)
end
