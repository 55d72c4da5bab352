#!lua flags=no-writes
-- The labels of the seasons that `retire` has yet to run on, and whether that is because `keep` has changed.
-- needs: layout
-- keys: CALENDAR SEASONS
-- args: CURRENT_START
-- commands: HMGET ZRANGE

local retired, keep_changed = unpack(redis.call('HMGET', CALENDAR, 'retired', 'keep-changed'))
local last = keep_changed and '+inf' or CURRENT_START
local labels = redis.call('ZRANGE', SEASONS, '(' .. (retired or '-inf'), last, 'BYSCORE')
return cmsgpack.pack({labels = labels, keep_changed = keep_changed and true})
