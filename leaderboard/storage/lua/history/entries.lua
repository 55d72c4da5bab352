-- needs: numbers
-- keys: VOIDED[]
-- commands: EXISTS SMISMEMBER

-- Takes an item of a reply of XRANGE. history/log.lua describes the fields.
local function fields_of(entry)
  local _, _, _, _, back, _, details = unpack(cmsgpack.unpack(entry[2][2]))
  return {back = back, details = details}
end

-- What model/log.py reads from a reply of XRANGE: the ids, all the values in one MessagePack list, and for each entry
-- 1 if it is void.
local function packed_entries(standings, entries)
  local ids, values = {}, {struct.pack('>BI4', 0xdd, #entries)}
  for i = 1, #entries do ids[i], values[i + 1] = entries[i][1], entries[i][2][2] end
  local has_void = ids[1] and redis.call('EXISTS', VOIDED[standings]) == 1
  return {ids, table.concat(values), has_void and redis.call('SMISMEMBER', VOIDED[standings], unpack(ids)) or {}}
end
