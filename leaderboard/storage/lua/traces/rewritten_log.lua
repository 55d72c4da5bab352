-- Takes the entries of `request.old` out of a log, or makes them those of `request.new`. history/log.lua has its form.
-- XDEL would leave their bytes in the stream, so the log is copied, in steps, and the copy then takes its place.
-- Writers go on meanwhile, since the last step copies whatever they have added.
-- needs: request numbers entry_id opponents
-- commands: XRANGE XREVRANGE XLEN XADD XTRIM SREM HGET HMGET HSET HDEL HINCRBY PEXPIRE PEXPIRETIME PEXPIREAT PERSIST
-- commands: UNLINK RENAME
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

-- Returns the entry's new value, or nil if it goes. The entries of both ids become one chain.
local function rewritten_entry(keys, progress, id, packed)
  local player_field, back_field, details_field = 1, 5, 7
  local entry = cmsgpack.unpack(packed)
  if entry[player_field] == request.old and not request.new then
    redis.call('SREM', keys.voided, id)
    return nil
  end
  if entry[player_field] == request.old and moment_of(id) > (request.until_moment or math.huge) then
    -- The old id has scored since the rename, and so is a new player with a chain of their own.
    if not progress.has_come_back then entry[back_field] = 0 end
    progress.has_come_back = true
  elseif entry[player_field] == request.old or entry[player_field] == request.new then
    local moment, details = moment_of(id), entry[details_field]
    local at = details and details.at or moment
    if at < progress.time then progress.late = math.min(progress.late or at, at) end
    entry[player_field], entry[back_field] = request.new, progress.moment > 0 and moment - progress.moment or 0
    progress.moment, progress.time = moment, math.max(progress.time, at)
  end
  return cmsgpack.pack(with_new_opponent(entry))
end

local function pass_chain(keys, progress)
  local time, restated, late = progress.time, 0, progress.late
  for _, player in ipairs({request.old, request.new}) do
    local latest = redis.call('HGET', keys.latest, player)
    if latest and #latest > 8 then
      local _, own_time, own_restated = struct.unpack('>ddd', latest)
      time, restated = math.max(time, own_time), restated + own_restated
    end
    local own_late = tonumber(redis.call('HGET', keys.metadata, '<' .. player))
    late = own_late and math.min(late or own_late, own_late) or late
  end
  redis.call('HSET', keys.latest, request.new, struct.pack('>ddd', progress.moment, time, restated + 1))
  if late then redis.call('HSET', keys.metadata, '<' .. request.new, text(late)) end
end

local function put_copy_in_place(keys, progress)
  local first, expiry = first_id(keys.log), redis.call('PEXPIRETIME', keys.latest)
  if first then redis.call('XTRIM', keys.copy, 'MINID', first) end
  redis.call('UNLINK', keys.log)
  if redis.call('XLEN', keys.copy) > 0 then
    redis.call('RENAME', keys.copy, keys.log)
    redis.call('PERSIST', keys.log)
  end
  redis.call('UNLINK', keys.copy)
  if expiry == -2 then return end
  if request.new and redis.call('HGET', keys.latest, request.old) then pass_chain(keys, progress) end
  if not request.new then redis.call('HDEL', keys.bases, request.old) end
  if not progress.has_come_back then
    redis.call('HDEL', keys.latest, request.old)
    redis.call('HDEL', keys.metadata, '<' .. request.old)
  end
  -- A trim that has read the old entries is then refused.
  redis.call('HINCRBY', keys.metadata, 'revision', '1')
  redis.call('HINCRBY', keys.metadata, 'rewrites', '1')
  for _, key in ipairs(expiry > 0 and {keys.log, keys.metadata} or {}) do redis.call('PEXPIREAT', key, text(expiry)) end
end

-- Copies up to `count` entries. Returns the work done, in which large entries count for more, and, unless it has
-- finished, the progress to go on from.
local function rewrite_log(keys, progress, count)
  if not (progress and can_resume(keys, progress)) then
    progress = {edition = edition_of(keys), copied = 0, moment = 0, time = 0}
    redis.call('UNLINK', keys.copy)
  end
  local entries = redis.call('XRANGE', keys.log, progress.last and '(' .. progress.last or '-', '+', 'COUNT', count)
  -- A step whose reply was lost has copied some of them already.
  local newest = redis.call('XREVRANGE', keys.copy, '+', '-', 'COUNT', '1')[1]
  local copied_through, work = newest and moment_of(newest[1]) or 0, 0
  local old_id, new_id = cmsgpack.pack(request.old), cmsgpack.pack(request.new or request.old)
  for _, entry in ipairs(entries) do
    local id, packed = entry[1], entry[2][2]
    work = work + 1 + #packed / 500
    if string.find(packed, old_id, 1, true) or string.find(packed, new_id, 1, true) then
      packed = rewritten_entry(keys, progress, id, packed)
    end
    if packed and (not newest or moment_of(id) > copied_through) then redis.call('XADD', keys.copy, id, '', packed) end
    progress.last, progress.copied = id, progress.copied + (packed and 1 or 0)
  end
  redis.call('PEXPIRE', keys.copy, 600000)
  if #entries == count then return work, progress end
  put_copy_in_place(keys, progress)
  return work
end
