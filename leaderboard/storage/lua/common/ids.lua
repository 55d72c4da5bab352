-- The ids that callers give to scores and batches. Each is remembered for a day, with its result.
-- needs: generations
-- keys: IDS OLD_IDS
-- commands: HGET PTTL UNLINK HSET

local id_lifetime = 86400000
local has_rotated_ids = false

-- Whether no id has been added for over a day. The first release adds ids without rotating them by '@', but it gives
-- them a TTL of its own, which is shorter than any from expire_generations().
local function ids_are_outdated(age)
  if not age or age < 2 * id_lifetime then return false end
  local left = redis.call('PTTL', IDS)
  return left < 0 or left > id_lifetime * 2.1
end

local function recall_id(field)
  local packed = redis.call('HGET', IDS, field) or redis.call('HGET', OLD_IDS, field)
  return packed and not ids_are_outdated(generation_age(IDS)) and cmsgpack.unpack(packed)
end

local function remember_id(field, result)
  if not has_rotated_ids then
    local age = generation_age(IDS)
    if ids_are_outdated(age) then
      redis.call('UNLINK', IDS, OLD_IDS)
      age = nil
    end
    rotate(IDS, OLD_IDS, age, id_lifetime)
    has_rotated_ids = true
  end
  redis.call('HSET', IDS, field, cmsgpack.pack(result))
end

-- The id of a score or a match also has a fingerprint of what was sent, in a field of its own. Its name starts with
-- the id's, so that a rename or an erasure takes both. Earlier releases store none, and so accept any repeat.
local function fingerprint_field(field)
  return field .. '\255#'
end

-- The first result for this id, if any. Refuses if the id came with something else then.
local function recall_result(field, fingerprint)
  local result = recall_id(field)
  local known = result and recall_id(fingerprint_field(field))
  if known and known ~= fingerprint then error({err = 'RANKTOP OTHER_SCORE'}) end
  return result
end

local function remember_result(field, fingerprint, result)
  remember_id(field, result)
  remember_id(fingerprint_field(field), fingerprint)
end

function expire_ids(board_end)
  expire_generations(IDS, OLD_IDS, id_lifetime, board_end)
end
