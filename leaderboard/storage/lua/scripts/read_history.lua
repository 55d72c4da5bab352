-- Reads the logs. model/log.py takes the replies.
-- uses: text clock layout log_entries head_to_head?

local calls = {}

-- Adds a reply of XRANGE to the lists of ids and values. Returns the number of bytes in its values.
local function collect(entries, ids, values)
  local count, size = #ids, 0
  for i = 1, #entries do
    local value = entries[i][2][2]
    ids[count + i], values[count + i], size = entries[i][1], value, size + #value
  end
  return size
end

-- The ids, all the values in one MessagePack list, and for each entry 1 if it is void.
local function packed(set, ids, values)
  local has_void = ids[1] and redis.call('EXISTS', VOIDED[set]) == 1
  local void = has_void and redis.call('SMISMEMBER', VOIDED[set], unpack(ids)) or {}
  values[0] = struct.pack('>BI4', 0xdd, #ids)
  return {table.concat(ids), table.concat(values, '', 0, #ids), void}
end

local function packed_entries(set, entries)
  local ids, values = {}, {}
  collect(entries, ids, values)
  return packed(set, ids, values)
end

-- Up to `count` entries of the log `set`, for each of `request.ranges`. They run from the id `first` to `last`, or with
-- `request.newest_first` the other way.
function calls.log_page()
  local pages = {}
  for i, range in ipairs(request.ranges) do
    pages[i] = packed_entries(range.set, request.newest_first
      and redis.call('XREVRANGE', LOG[range.set], range.last, range.first, 'COUNT', range.count)
      or redis.call('XRANGE', LOG[range.set], range.first, range.last, 'COUNT', range.count))
  end
  return pages
end

-- The entries of the log `request.set` from the id `request.first` on, as many as take a few milliseconds. Also returns
-- the `first` to go on from, which is false at the end.
function calls.log_run()
  local ids, values, size, first = {}, {}, 0, request.first
  while first and #ids < 5000 and size < 1000000 do
    local entries = redis.call('XRANGE', LOG[request.set], first, '+', 'COUNT', '200')
    size, first = size + collect(entries, ids, values), #entries == 200 and '(' .. entries[200][1]
  end
  return {packed(request.set, ids, values), first}
end

-- As log_run(), with all that a client needs to rank a table and to have it stored.
function calls.log_news()
  return {
    calls.log_run(), head_to_head.edition(), redis.call('XLEN', LOG[1]), head_to_head.bans(), head_to_head.position(),
    head_to_head.follow_up(),
  }
end

-- Follows each of `request.chains`, a log's number and a moment, back through one player's entries. It reads up to
-- `request.each` of a chain and `request.count` in all. For each chain that it reached, it returns the entries and
-- the moment to go on from, which is 0 at the end.
function calls.log_chains()
  local found, left, back_field = {}, request.count, 5
  for i, chain in ipairs(request.chains) do
    local set, moment, entries = chain[1], chain[2], {}
    while moment > 0 and left > 0 and #entries < request.each do
      local id = text(moment)
      local entry = redis.call('XRANGE', LOG[set], id, id, 'COUNT', '1')[1]
      local back = entry and cmsgpack.unpack(entry[2][2])[back_field] or 0
      entries[#entries + 1], moment, left = entry, back > 0 and moment - back or 0, left - 1
    end
    found[i] = {packed_entries(set, entries), moment}
    if left == 0 then break end
  end
  return found
end

local function fields_of(key, names)
  return names[1] and redis.call('HMGET', key, unpack(names)) or {}
end

local function state_of(set, players, late_fields)
  local names, length, secrets = {'begins', 'floor', 'replaced', 'trimmed', 'swept'}, redis.call('XLEN', LOG[set]), {}
  local state = {length = length, secrets = secrets, latest = fields_of(LATEST[set], players)}
  for i, value in ipairs(fields_of(LOG_METADATA[set], names)) do state[names[i]] = value end
  local holds = HELD and fields_of(HELD[set], players) or {}
  for i = 1, #players do
    local hold = holds[i] and cmsgpack.unpack(holds[i])
    secrets[i] = hold and {since = hold.since, from = hold.from} or false
    state.latest[i] = log_entries.unpack_latest(state.latest[i])
  end
  state.bases, state.late = fields_of(BASES[set], players), fields_of(LOG_METADATA[set], late_fields)
  -- After a trim, a log has at most a few thousand entries too many.
  local excess = math.min(length - (request.bound or length), 4000)
  local oldest = excess > 0 and redis.call('XRANGE', LOG[set], '-', '+', 'COUNT', excess + 1)
  state.kept_from = oldest and oldest[#oldest][1]
  if request.with_versions then
    local first = redis.call('XRANGE', LOG[set], '-', '+', 'COUNT', '1')[1]
    state.edition = {first and first[1] or false, state.floor, redis.call('HGET', LOG_METADATA[set], 'rewrites')}
    state.void_count, state.player_count = redis.call('SCARD', VOIDED[set]), redis.call('HLEN', LATEST[set])
  end
  return state
end

-- What is known of each log, and of `request.players` in it. `LogState` in model/log.py describes the fields.
-- With `request.bound`, `kept_from` is the id of the oldest entry within that count.
function calls.log_state()
  local players, late_fields, logs, versions = request.players, {}, {}, {}
  for i = 1, #players do
    late_fields[i], versions[i] = '<' .. players[i], request.with_versions and log_entries.version_of(players[i]) or nil
  end
  for set = 1, LOG_COUNT do logs[set] = state_of(set, players, late_fields) end
  return {
    logs = logs, versions = versions, revision = log_entries.revision(), now = math.floor(clock() * 1000),
    has_bans = redis.call('EXISTS', BANS) == 1,
    banned = players[1] and redis.call('SMISMEMBER', BANS, unpack(players)) or {},
  }
end

-- One step of listing the players who have a base in `request.set`.
function calls.scan_bases()
  local cursor, fields = unpack(redis.call('HSCAN', BASES[request.set], request.cursor, 'COUNT', 1000))
  local players = {}
  for i = 1, #fields, 2 do players[#players + 1] = fields[i] end
  return {cursor = cursor, players = players}
end

-- Looks at many logs at once, for a reader that has come to the id `request.cursor`. Each log and its LOG_METADATA are
-- passed after the declared keys, `request.count` pairs in all. operations/history/following.py takes the reply.
function calls.survey_logs()
  local logs = {}
  for i = 1, request.count do
    local at = #KEYS - 2 * (request.count - i) - 1
    local following = redis.call('XRANGE', KEYS[at], '(' .. request.cursor, '+', 'COUNT', '1')[1]
    local preceding = redis.call('XREVRANGE', KEYS[at], request.cursor, '-', 'COUNT', '1')[1]
    local notes = redis.call('HMGET', KEYS[at + 1], 'lost', 'trimmed', 'arrived', 'rewrites')
    logs[i] = {following and following[1] or false, preceding and preceding[1] or false, unpack(notes)}
  end
  local calendar = request.with_calendar and redis.call('HGETALL', CALENDAR) or {}
  return {now = math.floor(clock() * 1000), logs = logs, calendar = calendar}
end

layout()
return cmsgpack.pack(calls[CALL]())
