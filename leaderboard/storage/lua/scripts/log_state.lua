#!lua flags=no-writes
-- What is known of each log, and of `request.players` in it. model/log.py describes the fields.
-- With `request.bound`, `kept_from` is the id of the oldest entry within that count.
-- needs: begin_read version latest clock
-- keys: LOG[] LATEST[] BASES[] LOG_METADATA[] BANS
-- args: LOG_COUNT
-- commands: HMGET XLEN XRANGE EXISTS SMISMEMBER

local players, late_fields, logs, versions = request.players, {}, {}, {}
for i = 1, #players do
  late_fields[i], versions[i] = '<' .. players[i], request.with_versions and version_of(players[i]) or nil
end

local fields = {'begins', 'floor', 'replaced', 'trimmed', 'swept'}

local function for_each(key, names)
  return names[1] and redis.call('HMGET', key, unpack(names)) or {}
end

for standings = 1, tonumber(LOG_COUNT) do
  local metadata, length, secrets = LOG_METADATA[standings], redis.call('XLEN', LOG[standings]), {}
  local log = {length = length, secrets = secrets, latest = for_each(LATEST[standings], players)}
  for i, value in ipairs(for_each(metadata, fields)) do log[fields[i]] = value end
  for i = 1, #players do
    secrets[i], log.latest[i] = secret_from(standings, players[i]), unpack_latest(log.latest[i])
  end
  log.bases, log.late = for_each(BASES[standings], players), for_each(metadata, late_fields)
  -- A trim leaves at most a few thousand too many.
  local excess = math.min(length - (request.bound or length), 4000)
  local oldest = excess > 0 and redis.call('XRANGE', LOG[standings], '-', '+', 'COUNT', excess + 1)
  log.kept_from, logs[standings] = oldest and oldest[#oldest][1], log
end
return cmsgpack.pack({
  logs = logs, versions = versions, revision = revision_of_logs(), now = math.floor(clock() * 1000),
  has_bans = redis.call('EXISTS', BANS) == 1,
  banned = players[1] and redis.call('SMISMEMBER', BANS, unpack(players)) or {},
})
