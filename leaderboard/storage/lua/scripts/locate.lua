-- What is stored under a name, whatever its rules. `Stored` in ../../lookup.py describes each field.
-- uses: clock

local latest, retired, keep_changed = unpack(redis.call('HMGET', CALENDAR, 'latest', 'retired', 'keep-changed'))
local after = '(' .. (retired or '-inf')
local unretired = redis.call('ZRANGE', SEASONS, after, '+inf', 'BYSCORE', 'LIMIT', 0, 1, 'WITHSCORES')
return cmsgpack.pack({
  rules = redis.call('GET', RULES) or '',
  now = math.floor(clock()),
  is_key = redis.call('EXISTS', NAME) == 1,
  has_records = redis.call('EXISTS', BARE_RECORDS) == 1,
  was_deleted = redis.call('EXISTS', DELETED) == 1,
  latest_season = latest or '',
  unretired_end = tonumber(unretired[2] or '') or math.huge,
  keep_changed = keep_changed and true,
})
