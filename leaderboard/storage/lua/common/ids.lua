-- The ids that callers give to scores and batches. Each is remembered for a day, with its result.
-- needs: generations
-- keys: IDS OLD_IDS
-- commands: HGET

local function recall_id(field)
  local packed = redis.call('HGET', IDS, field) or redis.call('HGET', OLD_IDS, field)
  return packed and cmsgpack.unpack(packed)
end

local function remember_id(field, result)
  remember(IDS, OLD_IDS, field, cmsgpack.pack(result), 86400000)
end
