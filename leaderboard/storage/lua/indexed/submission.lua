-- During a rebuild, check every index before the first score. The whole call is then refused and the client waits,
-- where otherwise single scores of a group would fail.
-- needs: standings
-- keys: REBUILDING
-- commands: EXISTS

if redis.call('EXISTS', REBUILDING) == 1 then
  for standings = 1, standings_count do open(standings) end
end
