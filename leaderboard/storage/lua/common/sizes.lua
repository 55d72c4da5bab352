-- commands: ZCARD HLEN SCARD XLEN EXISTS

-- How many items a key of this type has.
local function size_of(key, kind)
  if kind == 'string' then return redis.call('EXISTS', key) end
  return redis.call(kind == 'zset' and 'ZCARD' or kind == 'hash' and 'HLEN' or kind == 'set' and 'SCARD' or 'XLEN', key)
end
