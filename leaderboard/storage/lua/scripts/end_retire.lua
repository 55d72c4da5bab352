#!lua flags=allow-oom
-- Notes that the seasons up to `request.through` are retired, and stops listing those that ended by `request.gone`.
-- needs: layout permissions request
-- keys: CALENDAR SEASONS
-- commands: HSET HDEL ZREMRANGEBYSCORE

redis.call('HSET', CALENDAR, 'retired', request.through)
redis.call('HDEL', CALENDAR, 'keep-changed')
redis.call('ZREMRANGEBYSCORE', SEASONS, '-inf', request.gone)
return cmsgpack.pack(true)
