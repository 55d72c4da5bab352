#!lua flags=no-writes
-- The name of the league that a player plays in this season, and the number of their cohort. False if they have none.
-- needs: begin_read standings seats
local league = league_with(request.player)
local cohort = league and cohort_of(league, request.player)
return cmsgpack.pack(cohort and {league_name(league), cohort} or false)
