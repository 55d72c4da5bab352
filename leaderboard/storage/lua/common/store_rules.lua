-- Replaces the rules that the client read with `request.rules`, and tells the listeners.
-- needs: notify
-- keys: RULES DELETED CALENDAR
-- commands: SET UNLINK HSET HDEL

local function store_rules()
  redis.call('SET', RULES, request.rules)
  redis.call('UNLINK', DELETED)
  redis.call('HDEL', CALENDAR, 'retired')
  if request.keep_changed then redis.call('HSET', CALENDAR, 'keep-changed', 1) end
  notify()
end
