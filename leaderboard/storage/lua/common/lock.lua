-- While a client builds something from the board's scores, it holds the lock, and other clients' writes wait.
-- The holder's own writes carry its token in `request.lock`. Each of them renews the lock, which otherwise lapses.
-- A write with `request.passes` need not wait for a token that starts with that.
-- A token that starts with 'log:' holds up only backdated scores, replays, trims, and those who want the lock.
-- needs: request
-- keys: LOCK
-- commands: GET SET

local function hold_lock(token)
  redis.call('SET', LOCK, token, 'PX', 10000)
end

do
  local holder, token = redis.call('GET', LOCK), request and request.lock
  if token and holder ~= token then error({err = 'RANKTOP LOCK_LOST'}) end
  if token then
    hold_lock(token)
  elseif holder then
    local asked = request or {}
    local passes = asked.passes and string.find(holder, asked.passes, 1, true) == 1
      or string.sub(holder, 1, 4) == 'log:' and not (asked.times or asked.restated or asked.kept_from or asked.token)
    if not passes then error({err = 'RANKTOP REBUILDING'}) end
  end
end
