-- commands: HGET HSETNX

-- Copies a field of a hash, unless `new_field` exists. Returns false if there is nothing to copy.
local function copy_field(key, field, new_field)
  local value = redis.call('HGET', key, field)
  return value and redis.call('HSETNX', key, new_field, value)
end
