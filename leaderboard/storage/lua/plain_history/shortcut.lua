-- Logs a score that took the shortcut, as history/log.lua would.
-- keys: LOG[] LATEST[]
-- constants: DEFAULT_MODE
-- commands: TIME HGET XADD XREVRANGE HSET

if quick_reply then
  local player, call, time = request.player, redis.call, redis.call('TIME')
  local latest = call('HGET', LATEST[1], player)
  local previous, moment = latest and struct.unpack('>d', latest) or 0, time[1] * 1000000 + time[2]
  local function entry()
    local back = previous > 0 and moment - previous or 0
    return cmsgpack.pack({player, request.amount, quick_score, request.mode or DEFAULT_MODE, back, 0, false})
  end
  if type(redis.pcall('XADD', LOG[1], time[1] .. string.format('%06d', time[2]), '', entry())) ~= 'string' then
    -- The clock is behind the log.
    moment = tonumber(string.sub(call('XREVRANGE', LOG[1], '+', '-', 'COUNT', '1')[1][1], 1, -3)) + 1
    call('XADD', LOG[1], text(moment), '', entry())
  end
  latest = struct.pack('>d', moment)
  call('HSET', LATEST[1], player, latest)
  -- In MessagePack, the result gains false for the values, and then the moment.
  local list_of_nine, false_and_double = '\153', '\194\203'
  quick_reply = list_of_nine .. string.sub(quick_reply, 2) .. false_and_double .. latest
end
