-- A broadcast reaches leagues that the script never opens, so check every channel first.

for league = 1, league_count do check_channel(league) end
