#!lua flags=no-writes
-- The name of a player's own league or, in a past season, of the one that they played in. False if there is none.
-- needs: begin_read standings
-- constants: IS_CURRENT_SEASON

local league = (IS_CURRENT_SEASON and league_of or league_with)(request.player)
return cmsgpack.pack(league and league_name(league) or false)
