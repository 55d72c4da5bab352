-- A record with more than a score is a table:
--
--   score    The score in the sorted set.
--   values   A map from names to numbers.
--   data     JSON text, if there is any.
--   counted  How many of the rounds count.
--   packed   `values`, `data`, `counted` and the rounds as RECORDS holds them, if the record has been packed.
--   details  With rounds or members, in a script that writes: the player's field of DETAILS, or ''.
--
-- RECORDS holds what readers need, as four MessagePack values: values, data or false, counted, and the rounds as
-- {name, score, ...}, best first, or false. A player who is not in it has a number for a record.
-- DETAILS has what readers do not need; model/records.py describes that.
-- uses: text

-- What a value that was never given stands for.
local omitted = DEFAULT_MODE == 'add' and 0 or nil

-- Tie-break number `i`, with its sign set so that the highest wins. One that is missing ranks last.
local function tiebreak(values, i)
  local value = values[TIEBREAKS[i]] or omitted
  return value and value * TIEBREAK_SIGNS[i] or -math.huge
end

local function unpacked(score, packed)
  if not packed then return score end
  local _, values, data, counted = cmsgpack.unpack_limit(packed, 3)
  return {score = score, values = values, data = data, counted = counted, packed = packed, sort_key = nil}
end

local function load(set, player, score)
  local record = unpacked(score, redis.call('HGET', RECORDS[set], player))
  if WRITES and DETAILS and record ~= score then
    record.details = redis.call('HGET', DETAILS[set], player) or ''
  end
  return record
end

-- Reused for each record, because Lua grows a table slowly.
local fields = {}

-- The values are packed in the order of the rules, so that a reader can use the map as it is.
local function pack(record, rounds)
  if record.packed then return record.packed end
  local count, values = 0, record.values
  for i = 1, #VALUE_NAMES do
    local value = values[VALUE_NAMES[i]] or omitted
    if value then fields[count + 1], fields[count + 2], count = VALUE_NAMES[i], value, count + 2 end
  end
  fields[count + 1], fields[count + 2], fields[count + 3] = record.data or false, record.counted or 0, rounds or false
  for i = #fields, count + 4, -1 do fields[i] = nil end
  -- Pack the fields as one list, and put the header of a map in the place of the list's.
  return struct.pack('>BH', 0xde, count / 2) .. string.sub(cmsgpack.pack(fields), count + 3 < 16 and 2 or 4)
end

local function store(change)
  if type(change.new) == 'table' then
    redis.call('HSET', RECORDS[change.set], change.player, pack(change.new))
  elseif type(change.old) ~= 'number' then
    -- A newcomer may have left a record behind when another program removed them.
    redis.call('HDEL', RECORDS[change.set], change.player)
  end
  if not DETAILS then return end
  if type(change.new) == 'table' and change.new.details ~= '' then
    redis.call('HSET', DETAILS[change.set], change.player, change.new.details)
  elseif type(change.old) ~= 'table' or change.old.details ~= '' then
    redis.call('HDEL', DETAILS[change.set], change.player)
  end
end

-- The field of an event that has the values. An event leaves out the data, and the hidden value, which is last.
local function describe(record)
  if not VALUE_NAMES[1] then return '' end
  local members, comma = '', ''
  for i = 1, #VALUE_NAMES - (HAS_NOTES and 1 or 0) do
    local value = record.values[VALUE_NAMES[i]] or omitted
    if value then members, comma = members .. comma .. cjson.encode(VALUE_NAMES[i]) .. ':' .. text(value), ',' end
  end
  return ',"values":{' .. members .. '}'
end

-- The records of {player, score, ...}, still packed, since a client unpacks them faster than Lua does. They make
-- one MessagePack list: the names of the board's rounds, and then the four values of each record.
local function of_rows(set, rows, players)
  if set > LAST_PLAYED then return false end
  players = players or {}
  for i = #players + 1, #rows / 2 do players[i] = rows[2 * i - 1] end
  local found = players[1] and redis.call('HMGET', RECORDS[set], unpack(players)) or {}
  local bare_record, no_names = '\128\194\0\194', '\144'
  for i = 1, #players do
    if not found[i] then found[i] = bare_record end
  end
  found[0] = struct.pack('>BH', 0xdc, 1 + 4 * #players) .. (ROUNDS and redis.call('HGET', ROUNDS[set], '') or no_names)
  return table.concat(found, '', 0, #players)
end

records = {
  omitted = omitted, tiebreak = tiebreak, unpacked = unpacked, load = load, pack = pack, store = store,
  describe = describe, of_rows = of_rows,
}
