-- Reads that go through a whole set or hash, or through many players' records, one step at a time.
-- uses: layout order rows shown forms out_of_step? records? stamps?

local calls = {}

-- One step of ZSCAN: {cursor, {player, score, ...}, stamps, records}. The last two come only with `request.whole`, and
-- only where the board has them.
function calls.scan()
  local cursor, found = shown.scan(request.cursor, request.pattern, request.count)
  if not request.whole then return {cursor, found, {}, false} end
  order.checked_size(SHOWN)
  local arrived = {}
  for i = 1, stamps and #found / 2 or 0 do arrived[i] = stamps.stored(SHOWN, found[2 * i - 1]) or out_of_step() end
  return {cursor, found, arrived, records and records.of_rows(SHOWN, found) or false}
end

-- One step of listing the players whose scores a freeze holds. For each there is a list: the id, how many scores are
-- waiting, whether they are banned, their position on the board or false, the moment of their first held score, and
-- with `request.records` the packed record and its stamp.
function calls.scan_held()
  local cursor, fields = unpack(redis.call('HSCAN', HELD[1], request.cursor, 'COUNT', 300))
  local holds = {}
  for i = 1, #fields, 2 do
    local player, hold = fields[i], cmsgpack.unpack(fields[i + 1])
    local position = redis.call('ZSCORE', SCORES[1], player) and order.position(1, player)
    holds[#holds + 1] = {
      player, hold.count, redis.call('SISMEMBER', BANS, player) == 1, position, hold.since,
      request.records and hold.record or false, hold.stamp or false,
    }
  end
  return {cursor = cursor, holds = holds, updates = shown.updates()}
end

-- The kept form of each player's record, or false. With `request.unfrozen`, a player's hold comes first.
function calls.whole_records()
  local found = {}
  for i, player in ipairs(request.players) do
    local packed = request.unfrozen and HELD and redis.call('HGET', HELD[1], player)
    local hold = packed and redis.call('SISMEMBER', BANS, player) == 0 and cmsgpack.unpack(packed)
    if hold and (hold.record or hold.count > 0) then
      found[i] = hold.record or false
    else
      local record = order.checked_record(SHOWN, player)
      if DETAILS and type(record) == 'table' then record.details = redis.call('HGET', DETAILS[SHOWN], player) or '' end
      found[i] = forms.packed(record)
    end
  end
  return found
end

-- Whether each tie index agrees with its set in size, and in the first and last `request.rows` rows. The best ten are
-- also checked against their records. It also gives the oldest kept season that was played, or false.
function calls.check_index()
  local in_step = pcall(function()
    for set = 1, SET_COUNT do
      local size = order.checked_size(set)
      rows.window(set, size, 0, request.rows)
      for _, player in ipairs(order.players(set, 0, 9)) do order.checked_record(set, player) end
      rows.window(set, size, math.max(0, size - request.rows), request.rows)
    end
  end)
  local oldest = SEASON and redis.call('ZRANGE', SEASONS, '(' .. KEPT_AFTER, '+inf', 'BYSCORE', 'LIMIT', 0, 1)[1]
  return {in_step = in_step, oldest_season = oldest or false}
end

layout()
return cmsgpack.pack(calls[CALL]())
