-- After a reset, nothing from before it counts, and the history begins anew.
-- needs: deadline
-- keys: LOG_METADATA[]
-- commands: HSET UNLINK

function reset_season()
  local emptied = {}
  for standings = 1, last_played do
    if has_scores_or_log(standings) then emptied[standings] = text(next_moment(standings)) end
  end
  empty_season()
  for standings, now in pairs(emptied) do
    redis.call('HSET', LOG_METADATA[standings], 'floor', now, 'begins', now)
    expire(LOG_METADATA[standings], default_deadline)
  end
end

function forget_submissions()
  for standings = 1, last_played do redis.call('UNLINK', unpack(log_keys(standings))) end
end
