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

-- A new round goes last, or before the first round that follows it in a batch's `round_order`.
local function list_round(standings, name)
  local names, order = round_names(standings), request and request.round_order or empty
  local listed, place = places_in(names), #names + 1
  for i = (places_in(order)[name] or #order) + 1, #order do place = math.min(place, listed[order[i]] or place) end
  table.insert(names, place, name)
  redis.call('HSET', ROUNDS[standings], '', cmsgpack.pack(names))
end

local function join_round(standings, name)
  if redis.call('HINCRBY', ROUNDS[standings], name, '1') == 1 then list_round(standings, name) end
end

local function leave_round(standings, name)
  if redis.call('HINCRBY', ROUNDS[standings], name, '-1') > 0 then return end
  local names = round_names(standings)
  local place = places_in(names)[name]
  if place then table.remove(names, place) end
  redis.call('HSET', ROUNDS[standings], '', cmsgpack.pack(names))
  redis.call('HDEL', ROUNDS[standings], name)
end
