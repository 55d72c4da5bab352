-- The list of rounds follows the records. What only a write needs of each round, its values and data, is in
-- ROUND_DETAILS: for each player, a MessagePack map from a round's name, or from '' for the player's own.
-- needs: round_list
-- keys: RECORDS[] ROUND_DETAILS[]
-- commands: HGET HSET HDEL

function load_record(standings, player, score)
  local packed = redis.call('HGET', RECORDS[standings], player)
  if not packed then return score end
  local values, data, counted, scores = cmsgpack.unpack(packed)
  local packed_details, rounds = redis.call('HGET', ROUND_DETAILS[standings], player), {}
  local details = packed_details and cmsgpack.unpack(packed_details) or empty
  for i = 1, #(scores or empty) / 2 do
    local name = scores[2 * i - 1]
    rounds[i] = details[name] or {name = name, score = scores[2 * i]}
  end
  return {score = score, values = values, data = data, counted = counted, rounds = rounds, own = details['']}
end

local function store_rounds(standings, player, record)
  local details = {[''] = type(record) == 'table' and record.own or nil}
  for _, round in ipairs(rounds_in(record)) do
    if round.values or round.data then details[round.name] = round end
  end
  list_round_scores(record)
  if next(details) then
    redis.call('HSET', ROUND_DETAILS[standings], player, cmsgpack.pack(details))
  else
    redis.call('HDEL', ROUND_DETAILS[standings], player)
  end
end

local store_without_rounds = store

function store(standings, player, old, new)
  store_rounds(standings, player, new)
  store_without_rounds(standings, player, old, new)
  local left, vacated = {}, {}
  for _, round in ipairs(rounds_in(old)) do left[round.name] = true end
  for _, round in ipairs(rounds_in(new)) do
    if left[round.name] then left[round.name] = nil else join_round(standings, round.name, new.round_order) end
  end
  for name in pairs(left) do vacated[name] = leave_round(standings, name) or nil end
  if next(vacated) then unlist_rounds(standings, vacated) end
end
