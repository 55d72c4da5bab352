-- Takes `request.old` out of the records that make retries safe: callers' ids, and writers' last replies.
-- needs: request copy_field
-- commands: HDEL HSET

-- with_id/submission.lua and scripts/match.lua make these fields. A rename copies them, since a score may be sent
-- again under either id.
local function change_id(key, field)
  local old, new = request.old, request.new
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
  if not string.find(record, cmsgpack.pack(request.old), 29, true) then return false end
  local reply, rows_field, found = cmsgpack.unpack(string.sub(record, 29)), 5, false
  local players = type(reply) == 'table' and (reply.banned or reply.row and reply.row[rows_field]) or {}
  for i = 1, #players do
    if players[i] == request.old then players[i], found = '', true end
  end
  if found then redis.call('HSET', key, writer, string.sub(record, 1, 28) .. cmsgpack.pack(reply)) end
  return found
end
