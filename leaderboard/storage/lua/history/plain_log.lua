-- Logs a score for plain_score.lua, as log.lua would. Returns its moment.
-- uses: text

function plain_log(player, amount, score, mode)
  local call, time = redis.call, redis.call('TIME')
  local latest = call('HGET', LATEST[1], player)
  local previous, moment = latest and struct.unpack('>d', latest), time[1] * 1000000 + time[2]
  local entry = {player, amount, score, mode, previous and previous > 0 and moment - previous or 0, 0, false}
  local id = time[1] .. string.format('%06d', time[2])
  if type(redis.pcall('XADD', LOG[1], id, '', cmsgpack.pack(entry))) ~= 'string' then
    -- The clock is behind the log.
    moment = tonumber(string.sub(call('XREVRANGE', LOG[1], '+', '-', 'COUNT', '1')[1][1], 1, -3)) + 1
    entry[5] = previous and previous > 0 and moment - previous or 0
    call('XADD', LOG[1], text(moment), '', cmsgpack.pack(entry))
  end
  call('HSET', LATEST[1], player, struct.pack('>d', moment))
  return moment
end
