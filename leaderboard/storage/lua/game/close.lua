-- Counts each set's updates, and stores the newcomers' leagues.
-- needs: standings route
-- keys: WRITERS MEMBERS
-- commands: HINCRBY HSET

for standings, count in pairs(changes) do
  redis.call('HINCRBY', WRITERS, counter_of(standings), count == 1 and '1' or count)
end
for player, league in pairs(joined) do redis.call('HSET', MEMBERS, player, league_name(league)) end
