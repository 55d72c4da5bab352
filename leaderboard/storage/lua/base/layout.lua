-- The client chose this script and its keys from the rules and the season that it knew. This function refuses if
-- either has changed since. Otherwise it returns what current_season() does, or nil if the season needs no check.
-- uses: current_season?

function layout()
  if (redis.call('GET', RULES) or '') ~= KNOWN_RULES then error({err = 'RANKTOP STALE'}) end
  -- A name such as arena/gold is a board of its own only while it holds scores. Once empty, it may become a league.
  if AMBIGUOUS_NAME and redis.call('EXISTS', AMBIGUOUS_NAME) == 0 then error({err = 'RANKTOP STALE'}) end
  return current_season and current_season()
end
