-- The packed members of the team `request.player`, or false.
-- uses: layout

layout()
return cmsgpack.pack(redis.call('HGET', DETAILS[1], request.player))
