-- How far a board's seasons, its jobs and its batches have come.
-- uses: text layout claims ids

local calls = {}

-- The labels of the kept seasons that were played, newest first.
function calls.seasons()
  return SEASON and redis.call('ZREVRANGEBYSCORE', SEASONS, '+inf', '(' .. KEPT_AFTER) or {}
end

-- The labels of the seasons that have yet to be retired, and whether that is because `keep` has changed.
function calls.unretired()
  local retired, keep_changed = unpack(redis.call('HMGET', CALENDAR, 'retired', 'keep-changed'))
  local last = keep_changed and '+inf' or text(CURRENT_START)
  local labels = redis.call('ZRANGE', SEASONS, '(' .. (retired or '-inf'), last, 'BYSCORE')
  return {labels = labels, keep_changed = keep_changed and true}
end

-- One step of listing the played seasons that ended after `request.cursor` and by `request.through`, and that
-- `request.job` has not done. Also returns the time up to which that job has done every season.
function calls.pending_seasons()
  local after = '(' .. text(math.max(tonumber(request.cursor), request.since, tonumber(KEPT_AFTER)))
  local played = redis.call('ZRANGE', SEASONS, after, request.through, 'BYSCORE', 'LIMIT', 0, 500, 'WITHSCORES')
  local labels = {}
  for i = 1, #played, 2 do
    if not claims.is_done(played[i], request.job, tonumber(played[i + 1])) then labels[#labels + 1] = played[i] end
  end
  return {
    labels = labels, cursor = played[1000] and text(tonumber(played[1000])) or '0',
    seen_through = tonumber(redis.call('HGET', CLAIMS, ':' .. request.job)) or false,
  }
end

-- On a board without seasons: whether anyone has played, and `request.job` has not done the board.
function calls.final_is_pending()
  local is_played = redis.call('EXISTS', BANNED_SCORES[1], unpack(SCORES)) > 0
    or WAITING ~= nil and redis.call('EXISTS', WAITING[1]) == 1
  return is_played and not claims.is_done('final', request.job, 0)
end

-- The label of the current season if a job has done that season or is working on it, or false.
function calls.first_claimed()
  return claims.first_claimed(CLAIMABLE)
end

-- The number of rows done of the batch `request.id`, or false. A match counts as one.
function calls.batch_progress()
  local progress = ids.recall(request.id)
  return progress and progress[1] / (progress[4] or 1)
end

layout()
return cmsgpack.pack(calls[CALL]())
