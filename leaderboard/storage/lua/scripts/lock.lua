-- Takes, renews or frees the board's lock. guards.lua describes which writes wait for it.

-- Frees the lock, if `request.token` still holds it. A repeat finds nothing to free, so it needs no record.
if CALL == 'free' then
  if redis.call('GET', LOCK) == request.token then redis.call('UNLINK', LOCK) end
  return cmsgpack.pack(true)
end

-- uses: write

-- Takes the lock with `request.token`. With `request.lock` in its place, it only renews the lock. With both, it changes
-- the token.
return write(function()
  if request.token then redis.call('SET', LOCK, request.token, 'PX', 10000) end
  return true
end)
