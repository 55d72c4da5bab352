#!lua flags=allow-oom
-- In a past season, drops the logs if they have no entry from the moment `request.before` on.
-- In the current one, notes that the past ones have been swept.
-- needs: begin_write standings log_keys changes arrival
-- keys: LOG[] LATEST[] LOG_METADATA[]
-- constants: IS_CURRENT_SEASON
-- commands: XRANGE EXISTS UNLINK HSET

local is_outdated = not IS_CURRENT_SEASON
for standings = 1, last_played do
  if redis.call('XRANGE', LOG[standings], text(request.before), '+', 'COUNT', '1')[1] then is_outdated = false end
end
for standings = 1, last_played do
  local has_log = redis.call('EXISTS', LATEST[standings]) == 1
  if has_log and is_outdated then
    local now = text(next_moment(standings))
    redis.call('UNLINK', unpack(log_keys(standings)))
    redis.call('HSET', LOG_METADATA[standings], 'floor', now, 'begins', now)
    touch(standings)
  elseif has_log and IS_CURRENT_SEASON then
    redis.call('HSET', LOG_METADATA[standings], 'swept', 1)
    touch(standings)
  end
end
local reply = cmsgpack.pack(true)
-- needs: end_write
