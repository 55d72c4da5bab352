#!lua flags=no-writes
-- One step of listing the players who have a base in the set `request.standings`.
-- needs: begin_read
-- keys: BASES[]
-- commands: HSCAN

local cursor, fields = unpack(redis.call('HSCAN', BASES[request.standings], request.cursor, 'COUNT', 1000))
local players = {}
for i = 1, #fields, 2 do players[#players + 1] = fields[i] end
return cmsgpack.pack({cursor = cursor, players = players})
