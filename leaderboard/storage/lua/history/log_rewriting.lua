-- Takes the entries of `request.old` out of a log, or makes them those of `request.new`.
-- XDEL would leave their bytes in the stream, so the log is copied. `keys` are those of log_copy.lua, bases and voided.
-- uses: text log_copy

local old, new = request.old, request.new

-- A match names the other side, in a record or an entry. Those are MessagePack, and may have more of it in strings.
local function names_opponent(packed)
  return string.find(packed, cmsgpack.pack('opponent', old), 1, true)
end

-- With the new id, or else nobody, in the place of the old.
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
  local entry, moment = cmsgpack.unpack(packed), log_copy.moment_of(id)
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

-- Copies up to `count` entries. Returns the work done and, unless it has finished, the progress to go on from.
local function step(keys, earlier_progress, count)
  local old_id, new_id = cmsgpack.pack(old), cmsgpack.pack(new or old)
  local work, progress, is_done = log_copy.step(keys, earlier_progress, count, function(so_far, id, packed)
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

-- As step(), where the id is a member's. The entries stay their team's, and name the new id or nobody.
local function member_step(keys, earlier_progress, count)
  local work, progress, is_done = log_copy.step(keys, earlier_progress, count, function(_, _, packed)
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
  names_opponent = names_opponent, with_new_opponent = with_new_opponent, step = step, member_step = member_step,
}
