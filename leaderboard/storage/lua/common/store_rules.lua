-- Replaces the rules that the client read with `request.rules`, and tells the listeners.
-- `request.replaced` has the values that go, which programs may still declare.
-- needs: notify
-- keys: RULES DELETED CALENDAR REPLACED
-- args: KNOWN_RULES
-- commands: SADD SET UNLINK HSET HDEL

local function store_rules()
  redis.call('SET', RULES, request.rules)
  -- An earlier release leaves this key behind when it deletes a board.
  if KNOWN_RULES == '' then redis.call('UNLINK', REPLACED) end
  for _, value in ipairs(request.replaced or {}) do redis.call('SADD', REPLACED, value) end
  redis.call('UNLINK', DELETED)
  redis.call('HDEL', CALENDAR, 'retired')
  if request.keep_changed then redis.call('HSET', CALENDAR, 'keep-changed', 1) end
  notify()
end
