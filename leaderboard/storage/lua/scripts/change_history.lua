-- Stores what a client has worked out from the history. scoring/replay.py does the replays.
-- A base is four MessagePack values: its time, its moment, its stamp and its packed record, which a hall lacks.
-- uses: text write order sets forms bans accounts moments log_entries log replays freeze?

local calls = {}

-- Marks entries as void, and gives their players the records that the client has replayed without them.
-- replays.lua describes `request.restated`. Here each set also says whether it has `changed`, and may have a `hold`.
-- Each player's `void` has the ids of their entries by log.
function calls.restate()
  for player, replay in pairs(request.restated) do replays.check(player, replay) end
  sets.is_quiet = request.quietly
  for player, replay in pairs(request.restated) do
    for _, wanted in ipairs(replay.sets) do
      if wanted.changed then accounts.put('undo', wanted.set, player, forms.from_wire(wanted.record), wanted.stamp) end
      if wanted.hold then freeze.put(wanted.set, player, wanted.hold) end
    end
    for set, ids in pairs(replay.void or {}) do
      for i = 1, #ids, 5000 do redis.call('SADD', VOIDED[set], unpack(ids, i, math.min(i + 4999, #ids))) end
      log.mark_restated(set, player, 0)
      redis.call('HINCRBY', LOG_METADATA[set], 'revision', '1')
      if not sets.changed[set] then sets.touch(set) end
    end
  end
  sets.publish_counts()
end

local function raise(set, field, time)
  local key = LOG_METADATA[set]
  redis.call('HSET', key, field, text(math.max(time, tonumber(redis.call('HGET', key, field)) or 0)))
end

-- Takes the entries before the id `request.kept_from` off the log `request.set`. `request.void` lists the undone ones.
-- The client has folded them into `request.bases`, a map from each set to its fields for BASES.
-- `request.late` has the fields of LOG_METADATA that the trim changes, with false for a field that it removes.
-- `request.begins` is the latest time among the entries, and `request.trimmed` the latest start of their writes.
function calls.trim()
  if log_entries.revision() ~= request.revision then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  local set, metadata = request.set, LOG_METADATA[request.set]
  for each, fields in pairs(request.bases) do
    raise(each, 'begins', request.begins)
    redis.call('HSET', BASES[each], unpack(fields))
    sets.touch(each)
  end
  for field, time in pairs(request.late) do
    if time then redis.call('HSET', metadata, field, time) else redis.call('HDEL', metadata, field) end
  end
  if request.void[1] then redis.call('SREM', VOIDED[set], unpack(request.void)) end
  redis.call('XTRIM', LOG[set], 'MINID', request.kept_from)
  raise(set, 'begins', request.begins)
  raise(set, 'trimmed', request.trimmed)
  raise(set, 'lost', tonumber(string.sub(request.kept_from, 1, -3)) - 1)
  redis.call('HINCRBY', metadata, 'revision', '1')
  sets.touch(set)
end

-- In a past season, drops the logs if they have no entry from the moment `request.before` on.
-- In the current season, notes that the past seasons have been swept.
function calls.sweep()
  local is_outdated = not IS_CURRENT_SEASON
  for set = 1, LAST_PLAYED do is_outdated = is_outdated and log_entries.last_moment(set) < request.before end
  for set = 1, LAST_PLAYED do
    local has_log = redis.call('EXISTS', LATEST[set]) == 1
    if has_log and is_outdated then
      local now, last = moments.next(set), log_entries.last_moment(set)
      redis.call('UNLINK', unpack(log.keys_of(set)))
      log.begin_anew(set, now)
      raise(set, 'lost', last)
      sets.touch(set)
    elseif has_log and IS_CURRENT_SEASON then
      redis.call('HSET', LOG_METADATA[set], 'swept', 1)
      sets.touch(set)
    end
  end
end

-- One step of making each player's present record their base, so that replays start from it. It takes the players of
-- `request.set` or, without a set, the players whom a ban has put aside. Returns the next cursor.
function calls.rebase()
  local began, set = {}, request.set
  local function rebase(each, player, record, stamp)
    began[each] = began[each] or moments.next(each)
    local packed = each <= LAST_PLAYED and forms.packed(record)
    redis.call('HSET', BASES[each], player, cmsgpack.pack(began[each], began[each], stamp, packed))
    log.mark_restated(each, player, began[each])
  end
  local key = set and SCORES[set] or BANNED_SCORES[1]
  local cursor, found = unpack(redis.call(set and 'ZSCAN' or 'HSCAN', key, request.cursor, 'COUNT', 300))
  for i = 1, #found, 2 do
    local player = found[i]
    if set then rebase(set, player, order.record(set, player), accounts.stamp(set, player)) end
    for each = 1, set and 0 or SET_COUNT do
      local record, stamp = bans.get(each, player)
      if record then rebase(each, player, record, stamp) end
    end
  end
  for each, now in pairs(began) do
    redis.call('HSET', LOG_METADATA[each], 'begins', text(now), 'revision', '-' .. text(now))
    sets.touch(each)
  end
  return {cursor = cursor}
end

return write(function() return calls[CALL]() or true end)
