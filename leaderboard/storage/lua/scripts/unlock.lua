-- Frees the lock, if `request.token` still holds it. It leaves no record of itself: a repeat finds nothing to free.

if redis.call('GET', LOCK) == request.token then redis.call('UNLINK', LOCK) end
return cmsgpack.pack(true)
