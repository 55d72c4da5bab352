#!lua flags=no-writes
-- How many cohorts each league has.
-- needs: layout leagues seats
local counts = {}
for league = 1, league_count do counts[league] = cohort_count(league) end
return cmsgpack.pack(counts)
