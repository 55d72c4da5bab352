#!lua flags=allow-oom
-- Makes a league the player's own.
-- needs: begin_write route publish membership

local league, name = route(request.player, request.league)
check_channel(league)
set_league(request.player, name)
publish(league, 'assign', ',"player":' .. cjson.encode(request.player))
local reply = cmsgpack.pack(true)
-- needs: end_write
