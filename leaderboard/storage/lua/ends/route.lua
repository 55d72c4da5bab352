-- A board takes no score from its end on. A backdated request goes by the time of its `latest` row.
-- A batch that began in time may finish, unless it is being played back row by row.
-- needs: request clock
-- args: ENDS

local route_before_end = route
local has_ended = math.min(clock() * 1000, request.latest or math.huge) >= tonumber(ENDS)

function route(player, wanted)
  if has_ended and (request.singly or not request.continues) then error({err = 'RANKTOP ENDED'}) end
  return route_before_end(player, wanted)
end
