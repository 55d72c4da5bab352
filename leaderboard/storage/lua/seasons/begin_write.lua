-- The first write of a season closes the earlier ones for good.
-- keys: CALENDAR
-- args: CURRENT_SEASON
-- commands: HSET

if latest_season and latest_season ~= CURRENT_SEASON then redis.call('HSET', CALENDAR, 'latest', CURRENT_SEASON) end
