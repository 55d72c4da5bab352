-- A stream's entries cannot be changed. So a log is copied, in steps, and the copy then takes its place.
-- Writers go on meanwhile, since the last step copies whatever they have added.
-- This goes by the `keys` that it is given, and not by the rules: log, latest, metadata and copy.
-- uses: text

local function moment_of(id)
  return tonumber(string.sub(id, 1, -3))
end

-- What changes if the log is reset, replaced or rewritten by another client.
local function edition_of(keys)
  local floor, rewrites = unpack(redis.call('HMGET', keys.metadata, 'floor', 'rewrites'))
  return (floor or '') .. '/' .. (rewrites or '')
end

local function first_id(key)
  local entry = redis.call('XRANGE', key, '-', '+', 'COUNT', '1')[1]
  return entry and entry[1]
end

-- The copy has a TTL, and so can be evicted.
local function can_resume(keys, progress)
  local first, last = first_id(keys.log), progress.last
  return progress.edition == edition_of(keys) and redis.call('XLEN', keys.copy) >= progress.copied and first
    and (moment_of(first) > moment_of(last) or redis.call('XRANGE', keys.log, last, last)[1])
end

-- Makes a key expire with the log.
local function share_expiry(keys, key)
  local deadline = redis.call('PEXPIRETIME', keys.latest)
  if deadline > 0 then redis.call('PEXPIREAT', key, text(deadline)) end
end

local function put_copy_in_place(keys)
  local first = first_id(keys.log)
  if first then redis.call('XTRIM', keys.copy, 'MINID', first) end
  redis.call('UNLINK', keys.log)
  if redis.call('XLEN', keys.copy) > 0 then
    redis.call('RENAME', keys.copy, keys.log)
    redis.call('PERSIST', keys.log)
  end
  redis.call('UNLINK', keys.copy)
  if redis.call('PEXPIRETIME', keys.latest) == -2 then return end
  -- A trim that has read the old entries is then refused.
  redis.call('HINCRBY', keys.metadata, 'revision', '1')
  redis.call('HINCRBY', keys.metadata, 'rewrites', '1')
  share_expiry(keys, keys.log)
  share_expiry(keys, keys.metadata)
end

-- Copies up to `count` entries. `change` takes the progress, an id and a value, and returns the new value or nil.
-- Returns the work done, in which large entries count for more; the progress; and whether the copy is in place.
local function step(keys, progress, count, change)
  if not (progress and can_resume(keys, progress)) then
    progress = {edition = edition_of(keys), copied = 0, moment = 0, time = 0}
    redis.call('UNLINK', keys.copy)
  end
  local entries = redis.call('XRANGE', keys.log, progress.last and '(' .. progress.last or '-', '+', 'COUNT', count)
  -- A step whose reply was lost has copied some of them already.
  local newest = redis.call('XREVRANGE', keys.copy, '+', '-', 'COUNT', '1')[1]
  local copied_through, work = newest and moment_of(newest[1]) or 0, 0
  for _, entry in ipairs(entries) do
    local id, packed = entry[1], entry[2][2]
    work = work + 1 + #packed / 500
    packed = change(progress, id, packed)
    if packed and (not newest or moment_of(id) > copied_through) then redis.call('XADD', keys.copy, id, '', packed) end
    progress.last, progress.copied = id, progress.copied + (packed and 1 or 0)
  end
  redis.call('PEXPIRE', keys.copy, 600000)
  if #entries < count then put_copy_in_place(keys) end
  return work, progress, #entries < count
end

log_copy = {moment_of = moment_of, share_expiry = share_expiry, step = step}
