-- A step of a batch where nothing but the one sorted set depends on a score. For whole amounts it reads no old score,
-- since reading them costs a quarter of the speed. Returns false, with nothing changed, if a sum might overflow.
-- uses: text shared_ties sets scores arithmetic

-- Looks only at the best and the worst score. `request.magnitude` is the sum of the amounts without their signs.
local function might_overflow(key)
  for _, position in ipairs({0, -1}) do
    local score = tonumber(shared_ties.slice(key, position, position)[2] or 0)
    if math.abs(score) + request.magnitude >= 2 ^ 52 then return true end
  end
  return false
end

-- These three return the number of scores changed.
local function add_whole_amounts(key)
  local call, players, amounts = redis.call, request.players, request.amounts
  for i = 1, #players do
    local sum = tonumber(call('ZINCRBY', key, amounts[i], players[i]))
    if sum % 1 ~= 0 then
      local amount = tonumber(amounts[i])
      local exact = amount == 0 and sum or arithmetic.rounded(sum, math.max(math.abs(sum - amount), math.abs(amount)))
      if exact ~= sum then call('ZADD', key, text(exact), players[i]) end
    end
  end
  return #players
end

local function add_fractions(key)
  local players, sums, arguments = request.players, {}, {}
  for i, old in ipairs(redis.call('ZMSCORE', key, unpack(players))) do
    sums[players[i]] = arithmetic.fold('add', sums[players[i]] or tonumber(old), tonumber(request.amounts[i]))
  end
  for player, sum in pairs(sums) do arguments[#arguments + 1], arguments[#arguments + 2] = text(sum), player end
  redis.call('ZADD', key, unpack(arguments))
  return #players
end

local function set_all(key, mode)
  local arguments = {key, 'CH', mode == 'best' and (DESCENDING and 'GT' or 'LT') or 'CH'}
  local players, amounts = request.players, request.amounts
  for i = 1, #players do arguments[2 * i + 2], arguments[2 * i + 3] = amounts[i], players[i] end
  return redis.call('ZADD', unpack(arguments))
end

function plain_batch()
  local mode, set = request.mode or DEFAULT_MODE, scores.route(nil, request.league)
  if mode == 'add' and (request.magnitude == 0 or might_overflow(SCORES[set])) then return false end
  sets.open(set)
  local apply = mode ~= 'add' and set_all or request.has_fractions and add_fractions or add_whole_amounts
  local changed = apply(SCORES[set], mode)
  sets.changed[set] = changed > 0 and changed or nil
  return true
end
