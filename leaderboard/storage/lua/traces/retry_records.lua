-- Takes `request.old` out of the records that make retries safe: callers' ids, and writers' last replies.
-- needs: request copy_field
-- commands: HDEL HSET

-- If the field names `request.old`, returns the same field for `player`. with_id/submission.lua and scripts/match.lua
-- make these fields.
local function id_field_for(field, player)
  local old = request.old
  local start = #old .. ':' .. old
  if string.sub(field, 1, #start) == start then return #player .. ':' .. player .. string.sub(field, #start + 1) end
  if string.sub(field, 1, 6) ~= 'match:' then return nil end
  local home, away = unpack((select(2, cmsgpack.unpack_limit(field, 1, 6))))
  if home ~= old and away ~= old then return nil end
  local id = string.sub(field, 7 + #cmsgpack.pack({home, away}))
  return 'match:' .. cmsgpack.pack({home == old and player or home, away == old and player or away}) .. id
end

-- A rename copies the field, since a score may be sent again under either id.
local function change_id(key, field)
  local new_field = id_field_for(field, request.new or '')
  if not new_field or request.dry_run then return new_field end
  return request.new and copy_field(key, field, new_field) or redis.call('HDEL', key, field)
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
