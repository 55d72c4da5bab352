-- Converts a record to and from its wire form and its kept form. In both, a bare score stays a number, and false is no
-- record.
--
-- A client sends and gets a record as {score, packed, details}.
-- A ban, a freeze and a base keep a record aside as a map: score, values, data, counted, `rounds` as a list of maps,
-- the player's `own` values, and perhaps a `round_order`. A team has its packed `details` in place of rounds.
-- model/records.py has the same two forms.
-- uses: records? rounds?

local function to_wire(record)
  if type(record) ~= 'table' then return record or false end
  return {record.score, records.pack(record), record.details or ''}
end

local function from_wire(sent)
  if type(sent) ~= 'table' then return sent or nil end
  local record = records.unpacked(sent[1], sent[2])
  record.details = sent[3]
  return record
end

local function is_same(record, sent)
  if type(record) ~= 'table' or type(sent) ~= 'table' then return (record or false) == sent end
  return record.score == sent[1] and records.pack(record) == sent[2] and (record.details or '') == sent[3]
end

local function to_kept(record)
  if type(record) ~= 'table' then return record or false end
  local kept = {score = record.score, values = record.values, data = record.data, counted = record.counted}
  if HAS_MEMBERS then kept.details = record.details end
  if not rounds then return kept end
  local list, details = rounds.of(record), record.details ~= '' and cmsgpack.unpack(record.details) or {}
  kept.rounds, kept.own, kept.round_order = {}, details[''], record.round_order
  for i = 1, #list / 2 do
    local name = list[2 * i - 1]
    kept.rounds[i] = details[name] or {name = name, score = list[2 * i]}
  end
  return kept
end

local function from_kept(kept)
  if type(kept) ~= 'table' then return kept or nil end
  local record = {score = kept.score, values = kept.values, data = kept.data, counted = kept.counted}
  record.details = kept.details
  if not rounds then return record end
  local list, details = {}, {[''] = kept.own}
  for i, round in ipairs(kept.rounds or {}) do
    list[2 * i - 1], list[2 * i] = round.name, round.score
    if round.values or round.data then details[round.name] = round end
  end
  record.packed, record.details = records.pack(record, list[1] and list), next(details) and cmsgpack.pack(details) or ''
  record.round_order = kept.round_order
  return record
end

-- A freeze and a base store the kept form packed into one string.
local function packed(record)
  return record and cmsgpack.pack(to_kept(record)) or false
end

local function unpacked(string)
  return string and from_kept(cmsgpack.unpack(string)) or nil
end

forms = {
  to_wire = to_wire, from_wire = from_wire, is_same = is_same, to_kept = to_kept, from_kept = from_kept,
  packed = packed, unpacked = unpacked,
}
