-- Stores players' rounds, which the client has worked out. Nothing here knows how rounds are scored.
--
-- ROUNDS holds the number of players under each round's name, and under '' a MessagePack list of the names, in the
-- order they came.
-- uses: text

rounds = {}

local none = {}

-- {name, score, ...}, best first.
function rounds.of(record)
  if type(record) ~= 'table' then return none end
  record.rounds = record.rounds or select(4, cmsgpack.unpack(record.packed)) or {}
  return record.rounds
end

function rounds.names(set)
  local packed = redis.call('HGET', ROUNDS[set], '')
  return packed and cmsgpack.unpack(packed) or {}
end

function rounds.places_in(names)
  local places = {}
  for place, name in ipairs(names) do places[name] = place end
  return places
end

-- Adds a name to `names`: last, or before the first name that follows it in `order` or in a batch's `round_order`.
function rounds.list(names, name, order)
  order = order or request.round_order
  if not order then return table.insert(names, name) end
  local listed, place = rounds.places_in(names), #names + 1
  for i = (rounds.places_in(order)[name] or #order) + 1, #order do
    place = math.min(place, listed[order[i]] or place)
  end
  table.insert(names, place, name)
end

-- For each set: the rounds that this call has admitted, and the number of rounds once the new ones are added.
local admitted, totals = {}, {}

-- Refuses a round beyond MOST_ROUNDS. For a held score, `held_names` stands in for the set's own rounds.
function rounds.admit(set, name, held_names)
  admitted[set] = admitted[set] or {}
  if admitted[set][name] then return end
  if not (held_names and rounds.places_in(held_names)[name]) and redis.call('HEXISTS', ROUNDS[set], name) == 0 then
    local total = math.max(totals[set] or 0, #(held_names or rounds.names(set))) + 1
    if total > MOST_ROUNDS then error({err = 'RANKTOP TOO_MANY_ROUNDS'}) end
    totals[set] = total
  end
  admitted[set][name] = true
end

-- `gains` maps names to how many players each round gains, and also lists those names in the order they came.
function rounds.gain(gains, name, count)
  if not gains[name] then gains[#gains + 1] = name end
  gains[name] = (gains[name] or 0) + count
end

function rounds.count_change(gains, old, new)
  local to, left = rounds.of(new), none
  if type(old) == 'table' then
    local from = rounds.of(old)
    left = {}
    for i = 1, #from, 2 do left[from[i]] = true end
  end
  for i = 1, #to, 2 do
    if left[to[i]] then left[to[i]] = nil else rounds.gain(gains, to[i], 1) end
  end
  for name in pairs(left) do rounds.gain(gains, name, -1) end
end

function rounds.store_gains(set, gains, order)
  local names, vacated = nil, {}
  for _, name in ipairs(gains) do
    local gain = gains[name]
    local count = gain ~= 0 and redis.call('HINCRBY', ROUNDS[set], name, text(gain))
    if count and count <= math.max(0, gain) then
      names = names or rounds.names(set)
      if count > 0 then rounds.list(names, name, order) else vacated[name] = redis.call('HDEL', ROUNDS[set], name) end
    end
  end
  if not names then return end
  local kept = {}
  for _, name in ipairs(names) do kept[#kept + 1] = not vacated[name] and name or nil end
  redis.call('HSET', ROUNDS[set], '', cmsgpack.pack(kept))
end

-- A new record may have a `round_order`, so that its rounds are listed where they once were.
function rounds.store(change)
  local gains = {}
  rounds.count_change(gains, change.old, change.new)
  rounds.store_gains(change.set, gains, type(change.new) == 'table' and change.new.round_order)
end

-- The fields of an event that have the player's rounds, and the name of the `changed` one if it is given.
function rounds.describe(record, changed)
  local list, members = rounds.of(record), {}
  for i = 1, #list / 2 do members[i] = cjson.encode(list[2 * i - 1]) .. ':' .. text(list[2 * i]) end
  if not members[1] then return '' end
  return (changed and ',"round":' .. cjson.encode(changed) or '') .. ',"rounds":{' .. table.concat(members, ',') .. '}'
end
