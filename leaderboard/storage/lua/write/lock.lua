-- While a client builds something from the board's scores, it holds the lock, and this refuses other clients' writes.
--
-- The holder's own writes carry its token in `request.lock`. Each of them renews the lock, which otherwise lapses.
-- A write with `request.passes` need not wait for a token that starts with that text.
-- A token that starts with 'log:' holds up only the scripts that depend on the history or take the lock.

function lock()
  local holder = redis.call('GET', LOCK)
  if request.lock then
    if holder ~= request.lock then error({err = 'RANKTOP LOCK_LOST'}) end
    redis.call('PEXPIRE', LOCK, '10000')
  elseif holder then
    local passes = request.passes and string.find(holder, request.passes, 1, true) == 1
    if not passes and (NEEDS_LOG or string.sub(holder, 1, 4) ~= 'log:') then error({err = 'RANKTOP REBUILDING'}) end
  end
end
