#!lua
-- One step of storing what a game's season would otherwise work out from rules that are about to change: who moved
-- at its end, and which league each score that a ban has put aside belongs to. Returns the next cursor.
-- needs: begin_write standings moved banned_scores
-- keys: BANNED_SCORES
-- commands: HSCAN

for standings = 1, standings_count do record_moves(standings) end
local cursor, records = unpack(redis.call('HSCAN', BANNED_SCORES, request.cursor, 'COUNT', 300))
for i = 1, #records, 2 do save_banned_scores(records[i], load_banned_scores(records[i])) end
local reply = cmsgpack.pack({cursor = cursor})
-- needs: end_write
