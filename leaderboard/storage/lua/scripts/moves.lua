#!lua flags=no-writes
-- One step of listing the promotions and relegations of the league `request.standings`.
-- needs: begin_read move_list
local done = tonumber(request.cursor)
local moves, has_more = list_moves(request.standings, done, request.count)
return cmsgpack.pack({moves = moves, cursor = has_more and text(done + request.count) or '0'})
