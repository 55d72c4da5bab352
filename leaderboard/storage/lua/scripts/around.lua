-- A player's row, and its neighbours.
-- uses: layout rows leagues?

layout()
local set = NAMED_LEAGUE or leagues and leagues.with_score(request.player) or 1
return cmsgpack.pack(rows.around(set, rows.standings.checked_size(set), request.player, request.reach, request.fill))
