-- The ids that callers give to scores, matches and batches. Each is remembered for a day, with its result.
--
-- A second field has what was sent under the id: for a batch its origin, and otherwise a fingerprint. The name of a
-- fingerprint's field starts with the name of the id's field, so that a rename or an erasure finds both.
-- uses: generations

local lifetime, has_rotated = 86400000, false

-- Whether no id has been added for over a day. The first release adds ids without rotating them by '@', but it gives
-- them a TTL of its own, which is shorter than any from generations.expire().
local function are_outdated(age)
  if not age or age < 2 * lifetime then return false end
  local left = redis.call('PTTL', IDS)
  return left < 0 or left > lifetime * 2.1
end

-- The id of a member's score is stored under the member, so that a repeat is recognised in any team.
local function field_of(score)
  local member = MEMBER_MARK and score.details and score.details.member
  local player = member and MEMBER_MARK .. member or score.player
  return #player .. ':' .. player .. score.id
end

local function recall(field)
  local packed = redis.call('HGET', IDS, field) or redis.call('HGET', OLD_IDS, field)
  return packed and not are_outdated(generations.age_of(IDS)) and cmsgpack.unpack(packed)
end

local function remember(field, value, second_field, second_value)
  if not has_rotated then
    local age = generations.age_of(IDS)
    if are_outdated(age) then
      redis.call('UNLINK', IDS, OLD_IDS)
      age = nil
    end
    generations.rotate(IDS, OLD_IDS, age, lifetime)
    has_rotated = true
  end
  redis.call('HSET', IDS, field, cmsgpack.pack(value), second_field, cmsgpack.pack(second_value))
end

-- The first result for this id, if any. Refuses if the id first came with another fingerprint. The first release stores
-- no fingerprints, so any repeat of its ids is accepted.
local function recall_result(field, fingerprint)
  local result = recall(field)
  local known = result and recall(field .. '\255#')
  if known and known ~= fingerprint then error({err = 'RANKTOP OTHER_SCORE'}) end
  return result
end

local function remember_result(field, fingerprint, result)
  remember(field, result, field .. '\255#', fingerprint)
end

local function close(board_end)
  generations.expire(IDS, OLD_IDS, lifetime, board_end)
end

ids = {
  field_of = field_of, recall = recall, remember = remember, recall_result = recall_result,
  remember_result = remember_result, close = close,
}
