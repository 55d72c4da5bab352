-- Looks at many logs at once, for a reader that has come to the id `request.cursor`. Each log and its LOG_METADATA are
-- passed after the declared keys, `request.count` pairs in all. operations/history/following.py takes the reply.
-- uses: clock layout

layout()
local logs = {}
for i = 1, request.count do
  local at = #KEYS - 2 * (request.count - i) - 1
  local following = redis.call('XRANGE', KEYS[at], '(' .. request.cursor, '+', 'COUNT', '1')[1]
  local preceding = redis.call('XREVRANGE', KEYS[at], request.cursor, '-', 'COUNT', '1')[1]
  local notes = redis.call('HMGET', KEYS[at + 1], 'lost', 'trimmed', 'arrived', 'rewrites')
  logs[i] = {following and following[1] or false, preceding and preceding[1] or false, unpack(notes)}
end
local calendar = request.with_calendar and redis.call('HGETALL', CALENDAR) or {}
return cmsgpack.pack({now = math.floor(clock() * 1000), logs = logs, calendar = calendar})
