-- A record with more than a score is a table:
--
--   score    The score in the sorted set.
--   values   A map from names to numbers.
--   data     JSON text, or false.
--   counted  How many of the rounds count.
--   rounds   Those of the player, best first. Each has a name, a score, values and data.
--   own      On a board with rounds, the values and data that belong to no round.
--
-- RECORDS holds what readers need, as four MessagePack values: values, data, counted, and {name, score, ...} of the
-- rounds. A player who is not in it has a number for a record.
-- keys: RECORDS[]
-- args: VALUES
-- constants: DEFAULT_MODE
-- commands: HGET

local value_rules = cmsgpack.unpack(VALUES)
local value_names = value_rules.names
local tiebreaks = value_rules.tiebreaks
-- 1 where the highest wins, and else -1.
local tiebreak_signs = value_rules.signs
-- What a value that was never given stands for.
local omitted = DEFAULT_MODE == 'add' and 0 or nil
local empty = {}

function score_in(record)
  return type(record) == 'table' and record.score or record
end

-- Tie-break number `i`, with its sign set so that the highest wins. One that is missing ranks last.
local function tiebreak_value(values, i)
  local value = values[tiebreaks[i]] or omitted
  return value and value * tiebreak_signs[i] or -math.huge
end

-- These two leave out the rounds, on which the order does not depend.
local function unpack_record(packed, score)
  if not packed then return score end
  local _, values, data, counted = cmsgpack.unpack_limit(packed, 3)
  return {score = score, values = values, data = data, counted = counted}
end

local function load_summary(standings, player, score)
  return unpack_record(redis.call('HGET', RECORDS[standings], player), score)
end

-- Where a script may change rounds, rounds/changes.lua has this load them too.
local load_record = load_summary

function record_of(standings, player)
  local score = score_of(standings, player)
  return score and load_record(standings, player, score)
end

-- Used again for each record, which saves Lua from growing a table.
local record_fields = {}

-- The values are packed in the order of the rules, so that a reader can use the map as it is.
local function pack_record(record)
  local fields, count, values = record_fields, 0, record.values
  for i = 1, #value_names do
    local value = values[value_names[i]] or omitted
    if value then fields[count + 1], fields[count + 2], count = value_names[i], value, count + 2 end
  end
  fields[count + 1], fields[count + 2] = record.data or false, record.counted or 0
  fields[count + 3] = record.round_scores or false
  for i = #fields, count + 4, -1 do fields[i] = nil end
  -- Pack them all as one list, and put the header of a map in the place of the list's.
  return struct.pack('>BH', 0xde, count / 2) .. string.sub(cmsgpack.pack(fields), count + 3 < 16 and 2 or 4)
end
