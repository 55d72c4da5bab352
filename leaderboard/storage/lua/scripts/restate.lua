#!lua flags=allow-oom
-- Marks entries as void, and gives their players the records that the client has replayed without them.
-- history/restate.lua describes `request.restated`. Each player's `void` has the log's number and the id of each entry.
-- needs: begin_write restate latest
-- keys: VOIDED[] LOG_METADATA[]
-- commands: SADD HINCRBY

for player, wanted in pairs(request.restated) do check_restated(player, wanted) end
for player, wanted in pairs(request.restated) do
  for _, set in ipairs(wanted.sets) do restate_in('undo', player, set) end
  local logs = {}
  for _, entry in ipairs(wanted.void or {}) do
    local standings, id = unpack(entry)
    logs[standings] = true
    redis.call('SADD', VOIDED[standings], id)
  end
  for standings in pairs(logs) do
    mark_restated(standings, player, 0)
    redis.call('HINCRBY', LOG_METADATA[standings], 'revision', '1')
    if not changes[standings] then touch(standings) end
  end
end
publish_quiet_changes()
local reply = cmsgpack.pack(true)
-- needs: end_write
