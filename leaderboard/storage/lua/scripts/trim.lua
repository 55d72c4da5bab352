#!lua flags=allow-oom
-- Takes the entries before the id `request.kept_from` off the log `request.standings`. Some are `request.void`.
-- The client has folded them into `request.bases`, which has a set's number and its fields for BASES in each item.
-- `request.late` has the fields of LOG_METADATA that change with that, with false for those that go.
-- `request.begins` is the latest time among the entries, and `request.trimmed` the latest start of their writes.
-- needs: begin_write version changes
-- keys: LOG[] BASES[] VOIDED[] LOG_METADATA[]
-- commands: HSET HDEL HGET HINCRBY SREM XTRIM

if revision_of_logs() ~= request.revision then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
local standings = request.standings
local metadata = LOG_METADATA[standings]

local function raise(key, field, time)
  redis.call('HSET', key, field, text(math.max(time, tonumber(redis.call('HGET', key, field)) or 0)))
end

for _, bases in ipairs(request.bases) do
  raise(LOG_METADATA[bases.standings], 'begins', request.begins)
  redis.call('HSET', BASES[bases.standings], unpack(bases.fields))
  touch(bases.standings)
end
for field, time in pairs(request.late) do
  if time then redis.call('HSET', metadata, field, time) else redis.call('HDEL', metadata, field) end
end
if request.void[1] then redis.call('SREM', VOIDED[standings], unpack(request.void)) end
redis.call('XTRIM', LOG[standings], 'MINID', request.kept_from)
raise(metadata, 'begins', request.begins)
raise(metadata, 'trimmed', request.trimmed)
redis.call('HINCRBY', metadata, 'revision', '1')
touch(standings)
local reply = cmsgpack.pack(true)
-- needs: end_write
