-- Records are handed on as they are stored, since a client reads them faster than Lua does.
-- needs: standings
-- keys: RECORDS[]
-- commands: HMGET

-- As MessagePack.
local function packed_round_names(_standings)
  return cmsgpack.pack(empty)
end

-- A MessagePack list: the names of the board's rounds, and then the four parts of each player's record.
function details_of(standings, rows)
  if standings > last_played then return false end
  local players = {}
  for i = 1, #rows / 2 do players[i] = rows[2 * i - 1] end
  local records = players[1] and redis.call('HMGET', RECORDS[standings], unpack(players)) or {}
  for i = 1, #players do records[i] = records[i] or pack_record({values = empty}) end
  return struct.pack('>BH', 0xdc, 1 + 4 * #players) .. packed_round_names(standings) .. table.concat(records)
end

local window_of_scores = window

function window(standings, size, first, count)
  local found, rows_field = window_of_scores(standings, size, first, count), 5
  found[#found + 1] = details_of(standings, found[rows_field])
  return found
end
