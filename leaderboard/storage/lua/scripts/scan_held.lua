#!lua flags=no-writes
-- One step of listing the players whose scores a freeze holds. For each there is a list: the id, how many scores are
-- waiting, whether they are banned, their position on the board or false, the moment of their first held score, and
-- with `request.records` the packed record and its stamp.
-- needs: begin_read order
-- keys: HELD[] BANS
-- commands: HSCAN SISMEMBER

local cursor, fields = unpack(redis.call('HSCAN', HELD[1], request.cursor, 'COUNT', 300))
local holds = {}
for i = 1, #fields, 2 do
  local player, hold = fields[i], cmsgpack.unpack(fields[i + 1])
  local position = score_of(1, player) and position_of(1, player) or false
  holds[#holds + 1] = {
    player, hold.count, redis.call('SISMEMBER', BANS, player) == 1, position, hold.since,
    request.records and hold.record or false, hold.stamp or false,
  }
end
return cmsgpack.pack({cursor = cursor, holds = holds})
