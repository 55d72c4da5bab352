-- Takes the id `request.old` out of some of a board's keys, or puts `request.new` in its place. It goes by what each
-- key is for, and not by the rules, which may have vanished. A repeat changes nothing, so it needs no record.
--
-- Each of `request.tasks` names one of the functions below, and takes the next key. A task on a log takes six.
-- The script stops after a few milliseconds. It returns how many tasks are done, the next task's `progress`, and which
-- tasks found the id.
--
-- With `request.until_moment`, the id's later entries in a log stay as they are. With `request.dry_run`, the task `ids`
-- only searches.
-- uses: pass_seat log_rewriting

local old, new = request.old, request.new

-- Returns false if there is nothing to copy. A `new_field` that exists stays as it is.
local function copy_field(key, field, new_field)
  local value = redis.call('HGET', key, field)
  return value and redis.call('HSETNX', key, new_field, value)
end

-- A task takes its key and its progress. It may return whether it found the id, its cost, and its new progress.
local tasks = {
  score = function(key) redis.call('ZREM', key, old) end,
  ban = function(key) redis.call('SREM', key, old) end,
  field = function(key) redis.call('HDEL', key, old) end,
  prefixed_field = function(key) redis.call('HDEL', key, '=' .. old) end,
  whole_key = function(key) redis.call('UNLINK', key) end,
  seat = function(key) pass_seat(key, old, nil) end,
}

function tasks.renamed_field(key)
  if new then copy_field(key, old, new) end
  redis.call('HDEL', key, old)
end

-- For a hash whose values are MessagePack maps from players to their moves. The new id gets the better move.
function tasks.moves(key)
  local fields, found = redis.call('HGETALL', key), false
  for i = 1, #fields, 2 do
    if string.find(fields[i + 1], cmsgpack.pack(old), 1, true) then
      local moves = cmsgpack.unpack(fields[i + 1])
      found = found or moves[old] ~= nil
      if new and moves[old] then moves[new] = math.max(moves[old], moves[new] or moves[old]) end
      moves[old] = nil
      redis.call('HSET', key, fields[i], cmsgpack.pack(moves))
    end
  end
  return found, #fields * 10
end

-- Makes a task that scans a hash in steps. `change` takes a key, a field and its value, and returns whether it matched.
local function scanning(count, change)
  return function(key, progress)
    local cursor, fields = unpack(redis.call('HSCAN', key, progress or '0', 'COUNT', count))
    local found = false
    for i = 1, #fields, 2 do found = change(key, fields[i], fields[i + 1]) or found end
    return found, #fields / 2 * 500 / count, cursor ~= '0' and cursor or nil
  end
end

-- If the field of a caller's id names the old id, returns the same field for `player`. ids.lua and match.lua make
-- these fields.
local function id_field_for(field, player)
  local start = #old .. ':' .. old
  if string.sub(field, 1, #start) == start then return #player .. ':' .. player .. string.sub(field, #start + 1) end
  if string.sub(field, 1, 6) ~= 'match:' then return nil end
  local sides = select(2, cmsgpack.unpack_limit(field, 1, 6))
  local id, is_named = string.sub(field, 7 + #cmsgpack.pack(sides)), false
  for i = 1, #sides do
    if sides[i] == old then sides[i], is_named = player, true end
  end
  return is_named and 'match:' .. cmsgpack.pack(sides) .. id or nil
end

-- A rename copies the field, since a score may be sent again under either id.
tasks.ids = scanning(500, function(key, field)
  local new_field = id_field_for(field, new or '')
  if not new_field or request.dry_run then return new_field end
  return new and copy_field(key, field, new_field) or redis.call('HDEL', key, field)
end)

-- write.lua keeps each writer's last reply. The replies of a reveal and of a changeover name players.
tasks.replies = scanning(500, function(key, writer, record)
  if not string.find(record, cmsgpack.pack(old), 29, true) then return false end
  local reply, rows_field, found = cmsgpack.unpack(string.sub(record, 29)), 5, false
  local players = type(reply) == 'table' and (reply.banned or reply.row and reply.row[rows_field]) or {}
  for i = 1, #players do
    if players[i] == old then players[i], found = '', true end
  end
  if found then redis.call('HSET', key, writer, string.sub(record, 1, 28) .. cmsgpack.pack(reply)) end
  return found
end)

tasks.opponents = scanning(50, function(key, field, value)
  return log_rewriting.names_opponent(value) and redis.call('HSET', key, field, log_rewriting.with_new_opponent(value))
end)

local progress, work, done, found, at = request.progress, 0, 0, {}, 1
while done < #request.tasks and work < 1000 do
  local task = request.tasks[done + 1]
  local has_found, cost
  local of_log = task == 'log' and log_rewriting.player_step or task == 'member_log' and log_rewriting.member_step
  if of_log then
    local log, latest, bases, voided, metadata, copy = unpack(KEYS, at, at + 5)
    local keys = {log = log, latest = latest, bases = bases, voided = voided, metadata = metadata, copy = copy}
    cost, progress = of_log(keys, progress, 250)
    cost = cost + 20
  else
    has_found, cost, progress = tasks[task](KEYS[at], progress)
  end
  work = work + 1 + (cost or 0)
  if has_found then found[#found + 1] = done end
  if not progress then done, at = done + 1, at + (of_log and 6 or 1) end
end
return cmsgpack.pack({done = done, progress = progress, found = found})
