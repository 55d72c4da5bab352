#!lua flags=allow-oom
-- Takes the id `request.old` out of some of a board's keys, or puts `request.new` in its place. It goes by what each
-- key is for, and not by the rules, which may have vanished. It leaves no record of itself: a repeat changes nothing.
--
-- Each of `request.tasks` names one of the functions below, and takes the next key; `log` takes six. The script stops
-- after a few milliseconds. It returns how many tasks are done, the next one's `progress`, and which found something.
-- needs: request opponents pass_seat rewritten_log
-- commands: ZREM SREM HDEL HGET HSETNX HSET HSCAN HGETALL UNLINK
local old, new, tasks = request.old, request.new, {}

tasks.score = function(key)
  redis.call('ZREM', key, old)
end

tasks.ban = function(key)
  redis.call('SREM', key, old)
end

tasks.field = function(key)
  redis.call('HDEL', key, old)
end

tasks.prefixed_field = function(key)
  redis.call('HDEL', key, '=' .. old)
end

tasks.whole_key = function(key)
  redis.call('UNLINK', key)
end

tasks.seat = function(key)
  pass_seat(key, old, nil)
end

local function copy_field(key, field, new_field)
  local value = redis.call('HGET', key, field)
  return value and redis.call('HSETNX', key, new_field, value)
end

tasks.renamed_field = function(key)
  if new then copy_field(key, old, new) end
  redis.call('HDEL', key, old)
end

-- A hash of MessagePack maps whose keys are players.
tasks.moves = function(key)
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

-- Makes a task that goes through a hash in steps. `change` takes a key, a field and its value, and says if it did.
local function scanning(change, count)
  return function(key, progress)
    local cursor, fields = unpack(redis.call('HSCAN', key, progress or '0', 'COUNT', count))
    local found = false
    for i = 1, #fields, 2 do found = change(key, fields[i], fields[i + 1]) or found end
    return found, #fields / 2 * 500 / count, cursor ~= '0' and cursor or nil
  end
end

-- with_id/submission.lua and match.lua make these fields. A rename copies them, since a score may be sent again under
-- either id.
local function change_id(key, field)
  local start = #old .. ':' .. old
  if string.sub(field, 1, #start) == start then
    if not new then return redis.call('HDEL', key, field) end
    return copy_field(key, field, #new .. ':' .. new .. string.sub(field, #start + 1))
  end
  if string.sub(field, 1, 6) ~= 'match:' then return false end
  local home, away = unpack((select(2, cmsgpack.unpack_limit(field, 1, 6))))
  if home ~= old and away ~= old then return false end
  if not new then return redis.call('HDEL', key, field) end
  local id = string.sub(field, 7 + #cmsgpack.pack({home, away}))
  local sides = cmsgpack.pack({home == old and new or home, away == old and new or away})
  return copy_field(key, field, 'match:' .. sides .. id)
end

-- Of the replies that common/replay.lua keeps, those of reveal.lua and change_over.lua name players.
local function change_reply(key, writer, record)
  if not string.find(record, cmsgpack.pack(old), 29, true) then return false end
  local reply, rows_field, found = cmsgpack.unpack(string.sub(record, 29)), 5, false
  local players = type(reply) == 'table' and (reply.banned or reply.row and reply.row[rows_field]) or {}
  for i = 1, #players do
    if players[i] == old then players[i], found = '', true end
  end
  if found then redis.call('HSET', key, writer, string.sub(record, 1, 28) .. cmsgpack.pack(reply)) end
  return found
end

local function change_opponent(key, field, value)
  return names_opponent(value) and redis.call('HSET', key, field, with_new_opponent(value))
end

tasks.ids = scanning(change_id, 500)
tasks.replies = scanning(change_reply, 500)
tasks.opponents = scanning(change_opponent, 50)

local progress, work, done, found, at = request.progress, 0, 0, {}, 1
while done < #request.tasks and work < 1000 do
  local task, has_found, cost = request.tasks[done + 1], nil, nil
  if task == 'log' then
    local log, latest, bases, voided, metadata, copy = unpack(KEYS, at, at + 5)
    local keys = {log = log, latest = latest, bases = bases, voided = voided, metadata = metadata, copy = copy}
    cost, progress = rewrite_log(keys, progress, 250)
    cost = cost + 20
  else
    has_found, cost, progress = tasks[task](KEYS[at], progress)
  end
  work = work + 1 + (cost or 0)
  if has_found then found[#found + 1] = done end
  if not progress then done, at = done + 1, at + (task == 'log' and 6 or 1) end
end
return cmsgpack.pack({done = done, progress = progress, found = found})
