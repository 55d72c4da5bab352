-- Hands ended seasons to the workers of `request.job`. Each call is a write to the current season, so the
-- earlier seasons stay closed even if the clock steps back.
-- uses: text clock write claims

local calls, job = {}, request.job

-- A batch that has made no step for a minute is taken to have been given up.
local function has_running_batch(label)
  return clock() - (tonumber(redis.call('HGET', CALENDAR, 'batch:' .. label)) or 0) < 60000
end

-- Claims one of `request.labels` that is neither done nor held by another worker, and is final: no batch is still
-- writing to it, and no freeze holds its scores. Each season's WAITING is passed after the declared keys.
-- It takes the first season with the fewest attempts, so that a season which keeps failing holds up no other.
-- Returns its label and the attempt.
function calls.claim()
  local chosen, attempt = nil, math.huge
  for i, label in ipairs(request.labels) do
    local season_end = not SEASON and 0 or tonumber(redis.call('ZSCORE', SEASONS, label))
    local claim = claims.load(label, job)
    if claim.attempts + 1 < attempt and claim.lapses <= clock()
      and season_end and season_end > tonumber(KEPT_AFTER) and not claims.is_done(label, job, season_end)
      and redis.call('EXISTS', KEYS[#KEYS - #request.labels + i]) == 0 and not has_running_batch(label)
    then
      chosen, attempt = label, claim.attempts + 1
    end
  end
  if chosen then
    claims.save(chosen, job, {token = request.token, lapses = clock() + request.lease, attempts = attempt})
  end
  redis.call('HSET', CLAIMS, ':' .. job, request.seen_through)
  -- A season that is still listed would come back if `keep` were raised.
  local oldest_listed = tonumber(redis.call('ZRANGE', SEASONS, 0, 0, 'WITHSCORES')[2] or 'inf')
  redis.call('ZREMRANGEBYSCORE', CLAIMED, '-inf', '(' .. text(math.min(oldest_listed, tonumber(KEPT_AFTER))))
  return chosen and {chosen, attempt} or false
end

-- Extends the claim on `request.label` to `request.lease` milliseconds from now or, with `request.done`, marks that
-- season as done. Returns whether the season is still kept.
function calls.update_claim()
  local claim, field = claims.load(request.label, job), request.label .. ':' .. job
  if claim.token ~= request.token then error({err = 'RANKTOP CLAIM_LOST'}) end
  if request.done then
    redis.call('ZADD', CLAIMED, text(request.season_end), field)
    redis.call('HDEL', CLAIMS, field)
    if tonumber(redis.call('HGET', CLAIMS, ':' .. job)) == request.season_start then
      redis.call('HSET', CLAIMS, ':' .. job, text(request.season_end))
    end
  else
    claim.lapses, claim.token = clock() + request.lease, request.lease > 0 and claim.token or nil
    claims.save(request.label, job, claim)
  end
  return request.season_end > tonumber(KEPT_AFTER)
end

return write(calls[CALL])
