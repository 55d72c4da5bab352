-- Takes the entries of `request.old` out of a log, or makes them those of `request.new`. history/log.lua has its form.
-- XDEL would leave their bytes in the stream, so the log is copied.
-- needs: request numbers entry_id opponents log_copy
-- commands: SREM HGET HSET HDEL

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

-- Copies up to `count` entries. Returns the work done and, unless it has finished, the progress to go on from.
local function rewrite_log(keys, earlier_progress, count)
  local old_id, new_id = cmsgpack.pack(request.old), cmsgpack.pack(request.new or request.old)
  local work, progress, is_done = copy_log(keys, earlier_progress, count, function(so_far, id, packed)
    if not (string.find(packed, old_id, 1, true) or string.find(packed, new_id, 1, true)) then return packed end
    return rewritten_entry(keys, so_far, id, packed)
  end)
  if not is_done then return work, progress end
  if request.new and redis.call('HGET', keys.latest, request.old) then pass_chain(keys, progress) end
  if not request.new then redis.call('HDEL', keys.bases, request.old) end
  if not progress.has_come_back then
    redis.call('HDEL', keys.latest, request.old)
    redis.call('HDEL', keys.metadata, '<' .. request.old)
  end
  return work
end
