#!lua flags=allow-oom
-- Makes a league the player's own.
-- needs: begin_write route publish
-- keys: MEMBERS
-- commands: HSET

local league, name = route(request.player, request.league)
check_channel(league)
redis.call('HSET', MEMBERS, request.player, name)
publish(league, 'assign', ',"player":' .. cjson.encode(request.player))
local reply = cmsgpack.pack(true)
-- needs: end_write
