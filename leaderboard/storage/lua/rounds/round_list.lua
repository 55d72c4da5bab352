-- The rounds that a sorted set's players have. ROUNDS holds the number of players under each round's name, and under
-- '' a MessagePack list of the names, in the order in which they came.
-- needs: request
-- keys: ROUNDS[]
-- commands: HGET HSET HDEL HINCRBY

local function round_names(standings)
  local packed = redis.call('HGET', ROUNDS[standings], '')
  return packed and cmsgpack.unpack(packed) or {}
end

local function places_in(names)
  local places = {}
  for place, name in ipairs(names) do places[name] = place end
  return places
end

-- A new round goes last, or before the first round that follows it in `order` or in a batch's `round_order`.
local function list_round(names, name, order)
  order = order or request and request.round_order or empty
  local listed, place = places_in(names), #names + 1
  for i = (places_in(order)[name] or #order) + 1, #order do place = math.min(place, listed[order[i]] or place) end
  table.insert(names, place, name)
end

local function join_round(standings, name, order)
  if redis.call('HINCRBY', ROUNDS[standings], name, '1') > 1 then return end
  local names = round_names(standings)
  list_round(names, name, order)
  redis.call('HSET', ROUNDS[standings], '', cmsgpack.pack(names))
end

-- Returns whether nobody has the round any more.
local function leave_round(standings, name)
  return redis.call('HINCRBY', ROUNDS[standings], name, '-1') <= 0 and redis.call('HDEL', ROUNDS[standings], name) == 1
end

-- `vacated` is a map whose keys are names.
local function unlist_rounds(standings, vacated)
  local kept = {}
  for _, name in ipairs(round_names(standings)) do kept[#kept + 1] = not vacated[name] and name or nil end
  redis.call('HSET', ROUNDS[standings], '', cmsgpack.pack(kept))
end
