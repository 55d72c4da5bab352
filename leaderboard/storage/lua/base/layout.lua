-- The client chose this script and its keys from the rules and the season that it knew. This function refuses if
-- either has changed since. Otherwise it returns the label of the latest season that a write has seen, if it read that.
-- uses: current_season?

function layout()
  if (redis.call('GET', RULES) or '') ~= KNOWN_RULES then error({err = 'RANKTOP STALE'}) end
  -- A name such as arena/gold is a board of its own only while it holds scores. After that it may become a league.
  if AMBIGUOUS_NAME and redis.call('EXISTS', AMBIGUOUS_NAME) == 0 then error({err = 'RANKTOP STALE'}) end
  return current_season and current_season()
end
