-- A batch finishes in the season that it began in, so CALENDAR has the time of its last step until then.
-- needs: clock numbers
-- keys: CALENDAR
-- args: SEASON
-- commands: HSET HDEL HGET
function note_batch(goes_on)
  if goes_on then return redis.call('HSET', CALENDAR, 'batch:' .. SEASON, text(math.floor(clock()))) end
  redis.call('HDEL', CALENDAR, 'batch:' .. SEASON)
end

-- One that has made no step for a minute is taken to have been given up.
local function has_running_batch(label)
  return clock() - (tonumber(redis.call('HGET', CALENDAR, 'batch:' .. label)) or 0) < 60000
end
