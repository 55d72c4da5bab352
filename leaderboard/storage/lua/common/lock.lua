-- While a client builds something from the board's scores, it holds the lock, and other clients' writes wait.
-- The holder's own writes carry its token in `request.lock`. Each of them renews the lock, which otherwise lapses.
-- A write with `request.passes` need not wait for a token that starts with that.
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
  elseif holder and not (request and request.passes and string.find(holder, request.passes, 1, true) == 1) then
    error({err = 'RANKTOP REBUILDING'})
  end
end
