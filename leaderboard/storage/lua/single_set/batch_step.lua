-- Where nothing but the one sorted set depends on a score, most batches need no dry run and read no old score.
-- keys: SCORES[]
-- constants: DEFAULT_MODE DESCENDING
-- commands: ZINCRBY ZADD

-- The set's two ends show that no sum can overflow. `request.magnitude` is the sum of the amounts without their signs.
local function cannot_overflow(key)
  for _, position in ipairs({0, -1}) do
    if math.abs(tonumber(slice(key, position, position)[2] or 0)) + request.magnitude >= 2 ^ 52 then return false end
  end
  return true
end

-- Returns the number of scores changed, as does set_all().
local function add_all(key)
  local call, players, amounts = redis.call, request.players, request.amounts
  for i = 1, #players do
    local sum = tonumber(call('ZINCRBY', key, amounts[i], players[i]))
    if sum % 1 ~= 0 then
      local amount = tonumber(amounts[i])
      local exact = (amount == 0 or amount == sum) and sum
        or rounded(sum, math.max(math.abs(sum - amount), math.abs(amount)))
      if exact ~= sum then call('ZADD', key, text(exact), players[i]) end
    end
  end
  return #players
end

local function set_all(key, mode)
  local arguments = {key, 'CH', mode == 'best' and (DESCENDING and 'GT' or 'LT') or 'CH'}
  local players, amounts = request.players, request.amounts
  for i = 1, #players do arguments[2 * i + 2], arguments[2 * i + 3] = amounts[i], players[i] end
  return redis.call('ZADD', unpack(arguments))
end

local apply_with_dry_run = apply_step

function apply_step()
  local mode, standings = request.mode or DEFAULT_MODE, route(nil, request.league)
  local key = SCORES[standings]
  if request.singly or request.only_existing or has_bans()
    or (mode == 'add' and not (request.magnitude > 0 and cannot_overflow(key)))
  then
    return apply_with_dry_run()
  end
  open(standings)
  local changed = mode == 'add' and add_all(key) or set_all(key, mode)
  changes[standings] = changed > 0 and changed or nil
  return 0
end
