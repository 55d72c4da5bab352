-- For scripts that act on all of a board's sorted sets. ZCARD fails on a key of another type, which must never be
-- overwritten.
-- needs: standings
-- keys: SCORES[]
-- commands: ZCARD

for standings = 1, standings_count do redis.call('ZCARD', SCORES[standings]) end
