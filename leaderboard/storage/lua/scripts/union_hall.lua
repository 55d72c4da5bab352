#!lua
-- Makes the hall anew from the leagues. round_hall and a repair of the tie index must follow.
-- needs: begin_write whole_board leagues deadline publish rebuilding
-- keys: SCORES[]
-- constants: HALL_MODE DESCENDING
-- commands: ZUNIONSTORE

local arguments = {SCORES[hall], league_count}
for league = 1, league_count do table.insert(arguments, SCORES[league]) end
table.insert(arguments, 'WEIGHTS')
for league = 1, league_count do table.insert(arguments, text(league_weight(league))) end
table.insert(arguments, 'AGGREGATE')
table.insert(arguments, HALL_MODE == 'add' and 'SUM' or DESCENDING and 'MAX' or 'MIN')

touch(hall)
local size = redis.call('ZUNIONSTORE', unpack(arguments))
-- ZUNIONSTORE drops the TTL.
expire(SCORES[hall], deadline_of(hall))
publish(hall, 'batch', ',"count":' .. size)
local reply = cmsgpack.pack(true)
-- needs: end_write
