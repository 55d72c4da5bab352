-- The client chose this script and its keys from the rules that it knew. Refuse if they have changed since.
-- keys: RULES
-- args: KNOWN_RULES
-- commands: GET

if (redis.call('GET', RULES) or '') ~= KNOWN_RULES then error({err = 'RANKTOP STALE'}) end
