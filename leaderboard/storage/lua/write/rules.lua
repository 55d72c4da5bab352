-- Stores new rules. The client has written out their events in `request.events`, a map from channel to message.
-- Call check_channels() before the script's first change.
-- uses: text clock

rules = {}

function rules.check_channels()
  for channel in pairs(request.events) do
    if not redis.acl_check_cmd('PUBLISH', channel, '') then error({err = 'RANKTOP MAY_NOT PUBLISH'}) end
  end
end

function rules.publish()
  for channel, message in pairs(request.events) do redis.call('PUBLISH', channel, message) end
end

-- Stores `request.rules`. `request.replaced` has the changed rules' old values, which programs may still declare.
function rules.store()
  redis.call('SET', RULES, request.rules)
  -- The first release leaves this key behind when it deletes a board.
  if KNOWN_RULES == '' then redis.call('UNLINK', REPLACED) end
  for _, value in ipairs(request.replaced or {}) do redis.call('SADD', REPLACED, value) end
  redis.call('UNLINK', DELETED)
  redis.call('HDEL', CALENDAR, 'retired')
  if request.keep_changed then redis.call('HSET', CALENDAR, 'keep-changed', 1) end
  if request.lost_until then
    -- One of the notes that history/losses.lua describes.
    local moment = request.lost_until == 'now' and math.floor(clock() * 1000) or request.lost_until
    local earlier = redis.call('HGET', CALENDAR, 'lost-rules:') or 0
    redis.call('HSET', CALENDAR, 'lost-rules:', text(math.max(moment, earlier)))
  end
  rules.publish()
end

-- The marker tells other writers not to put the rules back.
function rules.mark_deleted()
  redis.call('SET', DELETED, 1, 'PX', 86400000)
end
