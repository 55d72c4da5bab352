-- Rewrites a log, above all to take the id `request.old` out of it or to put `request.new` in that id's place.
--
-- A stream's entries cannot be changed, and XDEL leaves their bytes behind. So a log is copied in steps, and the copy
-- then takes its place. Writers go on meanwhile, since the last step copies whatever they have added.
-- The functions go by the `keys` that they are given, and not by the rules: log, latest, metadata and copy.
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
local function copy(keys, progress, count, change)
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

local old, new = request.old, request.new

-- The record or entry of a match names the other side. Both are MessagePack, and may have more MessagePack in strings.
local function names_opponent(packed)
  return string.find(packed, cmsgpack.pack('opponent', old), 1, true)
end

-- Replaces the old id with the new one wherever it is an opponent. Without a new id, the opponent is removed.
local function with_new_opponent(value)
  if type(value) == 'string' and names_opponent(value) then
    return cmsgpack.pack(unpack(with_new_opponent({cmsgpack.unpack(value)})))
  end
  if type(value) ~= 'table' then return value end
  if value.opponent == old then value.opponent = new end
  for key, item in pairs(value) do value[key] = with_new_opponent(item) end
  return value
end

-- Returns the entry's new value, or nil if it goes. The entries of both ids become one chain.
local function rewritten_entry(keys, progress, id, packed)
  local player_field, back_field, details_field = 1, 5, 7
  local entry, moment = cmsgpack.unpack(packed), moment_of(id)
  if entry[player_field] == old and not new then
    redis.call('SREM', keys.voided, id)
    return nil
  end
  if entry[player_field] == old and moment > (request.until_moment or math.huge) then
    -- The old id has scored since the rename, and so is a new player with a chain of their own.
    if not progress.has_come_back then entry[back_field] = 0 end
    progress.has_come_back = true
  elseif entry[player_field] == old or entry[player_field] == new then
    local at = entry[details_field] and entry[details_field].at or moment
    if at < progress.time then progress.late = math.min(progress.late or at, at) end
    entry[player_field], entry[back_field] = new, progress.moment > 0 and moment - progress.moment or 0
    progress.moment, progress.time = moment, math.max(progress.time, at)
  end
  return cmsgpack.pack(with_new_opponent(entry))
end

local function pass_chain(keys, progress)
  local time, restated, late = progress.time, 0, progress.late
  for _, player in ipairs({old, new}) do
    local latest = redis.call('HGET', keys.latest, player)
    if latest and #latest > 8 then
      local _, own_time, own_restated = struct.unpack('>ddd', latest)
      time, restated = math.max(time, own_time), restated + own_restated
    end
    local own_late = tonumber(redis.call('HGET', keys.metadata, '<' .. player))
    late = own_late and math.min(late or own_late, own_late) or late
  end
  redis.call('HSET', keys.latest, new, struct.pack('>ddd', progress.moment, time, restated + 1))
  if late then redis.call('HSET', keys.metadata, '<' .. new, text(late)) end
end

-- One step of taking the entries of the old id out of a log, or of giving them to the new id. `keys` must also have
-- bases and voided. Returns the work done and, unless the rewrite has finished, the progress to go on from.
local function player_step(keys, earlier_progress, count)
  local old_id, new_id = cmsgpack.pack(old), cmsgpack.pack(new or old)
  local work, progress, is_done = copy(keys, earlier_progress, count, function(so_far, id, packed)
    if not (string.find(packed, old_id, 1, true) or string.find(packed, new_id, 1, true)) then return packed end
    return rewritten_entry(keys, so_far, id, packed)
  end)
  if not is_done then return work, progress end
  if new and redis.call('HGET', keys.latest, old) then pass_chain(keys, progress) end
  if not new then redis.call('HDEL', keys.bases, old) end
  if not progress.has_come_back then
    redis.call('HDEL', keys.latest, old)
    redis.call('HDEL', keys.metadata, '<' .. old)
  end
  return work
end

-- As player_step(), where the id is a member's. The entries stay with their team, and name the new id or nobody.
local function member_step(keys, earlier_progress, count)
  local work, progress, is_done = copy(keys, earlier_progress, count, function(_, _, packed)
    local entry = string.find(packed, old, 1, true) and cmsgpack.unpack(packed)
    local details = entry and entry[7]
    if not (details and details.member == old) then return packed end
    details.member = new
    entry[7] = next(details) and details or false
    return cmsgpack.pack(entry)
  end)
  return work, not is_done and progress or nil
end

log_rewriting = {
  copy = copy, share_expiry = share_expiry, names_opponent = names_opponent, with_new_opponent = with_new_opponent,
  player_step = player_step, member_step = member_step,
}
