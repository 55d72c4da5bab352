#!lua
-- Adds `request.items` to a key that is being built aside, which is passed after the declared keys. Returns its size.
-- The key has a TTL and so can be evicted; it must still have `request.size`. A repeat changes nothing.
-- needs: request layout sizes
-- commands: ZADD HSET SADD SET XADD XRANGE PEXPIRE

local key, items, kind = KEYS[#KEYS], request.items, request.type
if size_of(key, kind) < request.size then error({err = 'RANKTOP STAGING_LOST'}) end
if kind ~= 'stream' then
  redis.call(
    kind == 'zset' and 'ZADD' or kind == 'hash' and 'HSET' or kind == 'set' and 'SADD' or 'SET', key, unpack(items)
  )
elseif not redis.call('XRANGE', key, items[1], items[1])[1] then
  -- An entry that is refused must not leave the key without its TTL.
  for i = 1, #items, 2 do
    redis.call('XADD', key, items[i], '', items[i + 1])
    if i == 1 then redis.call('PEXPIRE', key, request.lifetime) end
  end
end
redis.call('PEXPIRE', key, request.lifetime)
return cmsgpack.pack(size_of(key, kind))
