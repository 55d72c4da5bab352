#!lua flags=allow-oom
-- Takes the id `request.old` out of some of a board's keys, or puts `request.new` in its place. It goes by what each
-- key is for, and not by the rules, which may have vanished. It leaves no record of itself: a repeat changes nothing.
--
-- Each of `request.tasks` names one of the functions below, and takes the next key; `log` takes six. The script stops
-- after a few milliseconds. It returns how many tasks are done, the next one's `progress`, and which found something.
--
-- With `request.until_moment`, the id's later entries in a log stay as they are. With `request.dry_run`, the task `ids`
-- only searches.
-- needs: request copy_field opponents pass_seat retry_records rewritten_log rewritten_moves
-- commands: ZREM SREM HDEL HSET HSCAN UNLINK
-- A task takes its key and its progress. It may return whether it found the id, its cost, and its new progress.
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

tasks.renamed_field = function(key)
  if new then copy_field(key, old, new) end
  redis.call('HDEL', key, old)
end

tasks.moves = rewrite_moves

-- Makes a task that scans a hash in steps. `change` takes a key, a field and its value, and returns whether it matched.
local function scanning(change, count)
  return function(key, progress)
    local cursor, fields = unpack(redis.call('HSCAN', key, progress or '0', 'COUNT', count))
    local found = false
    for i = 1, #fields, 2 do found = change(key, fields[i], fields[i + 1]) or found end
    return found, #fields / 2 * 500 / count, cursor ~= '0' and cursor or nil
  end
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
