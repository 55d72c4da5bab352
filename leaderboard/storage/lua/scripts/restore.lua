-- Builds a whole board aside from a dump, and puts it in place. The keys follow the declared ones.
-- uses: layout guards rules

local calls = {}

local function size_of(key, kind)
  if kind == 'string' then return redis.call('EXISTS', key) end
  return redis.call(kind == 'zset' and 'ZCARD' or kind == 'hash' and 'HLEN' or kind == 'set' and 'SCARD' or 'XLEN', key)
end

-- Adds `request.items` to the key, and returns its size. The key has a TTL and so can be evicted; it must still have
-- `request.size`. A repeat changes nothing.
function calls.restore_step()
  layout()
  local key, items, kind = KEYS[#KEYS], request.items, request.type
  if size_of(key, kind) < request.size then error({err = 'RANKTOP STAGING_LOST'}) end
  if kind ~= 'stream' then
    local command = kind == 'zset' and 'ZADD' or kind == 'hash' and 'HSET' or kind == 'set' and 'SADD' or 'SET'
    redis.call(command, key, unpack(items))
  elseif not redis.call('XRANGE', key, items[1], items[1])[1] then
    -- An entry that is refused must not leave the key without its TTL.
    for i = 1, #items, 2 do
      redis.call('XADD', key, items[i], '', items[i + 1])
      if i == 1 then redis.call('PEXPIRE', key, request.lifetime) end
    end
  end
  redis.call('PEXPIRE', key, request.lifetime)
  return size_of(key, kind)
end

-- The keys are pairs of a staged key and its target, one for each item of `request.staged`, which has its type, size
-- and expiry. Then come the `request.old_count` keys that the board may have had, with its sorted sets first.
local function replace_keys()
  local before_old = #KEYS - request.old_count
  local before_staged = before_old - 2 * #request.staged
  for i, staged in ipairs(request.staged) do
    if size_of(KEYS[before_staged + 2 * i - 1], staged[1]) ~= staged[2] then error({err = 'RANKTOP STAGING_LOST'}) end
  end
  for i = before_old + 1, before_old + request.standings_count do
    -- ZCARD fails on a key of another type, which must never be overwritten.
    if redis.call('ZCARD', KEYS[i]) > 0 and not request.replace then error({err = 'RANKTOP WOULD_REPLACE'}) end
  end

  for i = before_old + 1, #KEYS, 1000 do redis.call('UNLINK', unpack(KEYS, i, math.min(i + 999, #KEYS))) end
  for i, staged in ipairs(request.staged) do
    local target = KEYS[before_staged + 2 * i]
    redis.call('RENAME', KEYS[before_staged + 2 * i - 1], target)
    if staged[3] then redis.call('PEXPIREAT', target, staged[3]) else redis.call('PERSIST', target) end
  end
end

-- RESTORED holds `request.token` for a while, so that a repeat is recognised.
function calls.restore()
  if redis.call('GET', RESTORED) ~= request.token then
    layout()
    guards.check_lock()
    rules.check_channels()
    guards.check_permissions(false, 'SET/2 UNLINK/1 RENAME/2 PERSIST/1 PEXPIREAT/2')
    replace_keys()
    if request.rules ~= '' then
      redis.call('SET', RULES, request.rules)
      redis.call('UNLINK', DELETED)
    elseif redis.call('UNLINK', RULES) == 1 then
      rules.mark_deleted()
    end
    redis.call('UNLINK', LOCK)
    rules.publish()
  end
  -- A repeat stores it again, so that a WAIT after the repeat has a write to wait for.
  redis.call('SET', RESTORED, request.token, 'PX', 300000)
  return true
end

return cmsgpack.pack(calls[CALL]())
