-- Records are handed on as they are stored, since a client reads them faster than Lua does.
-- needs: standings
-- keys: RECORDS[]
-- commands: HMGET

-- MessagePack of an empty list, and of the record of a player who has only a score.
local no_names = '\144'
local bare_record = '\128\194\0\194'
-- A cache from a table of rows to the list of its players, which sort_key/rows.lua fills.
local players_in = {}

local function packed_round_names(_standings)
  return no_names
end

-- A MessagePack list: the names of the board's rounds, and then the four parts of each player's record.
function details_of(standings, rows)
  if standings > last_played then return false end
  local players = players_in[rows] or {}
  for i = #players + 1, #rows / 2 do players[i] = rows[2 * i - 1] end
  local records = players[1] and redis.call('HMGET', RECORDS[standings], unpack(players)) or {}
  for i = 1, #players do
    if not records[i] then records[i] = bare_record end
  end
  records[0] = struct.pack('>BH', 0xdc, 1 + 4 * #players) .. packed_round_names(standings)
  return table.concat(records, '', 0, #players)
end

local window_of_scores = window

function window(standings, size, first, count)
  local found, rows_field = window_of_scores(standings, size, first, count), 5
  found[#found + 1] = details_of(standings, found[rows_field])
  return found
end
