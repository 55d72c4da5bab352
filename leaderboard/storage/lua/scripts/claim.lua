#!lua flags=allow-oom
-- Claims one of `request.labels` that is neither done nor held by another worker, and is final: no batch is still
-- writing to it, and no freeze holds its scores. Each one's hash of waiting players is passed after the declared keys.
-- It takes the first of those with the fewest attempts, so that one which keeps failing holds up no other.
-- Returns its label and the attempt. As a write to the current season, it keeps the earlier ones closed.
-- needs: begin_write claims clock running_batch
-- keys: SEASONS CLAIMS CLAIMED
-- args: KEPT_AFTER
-- commands: ZSCORE EXISTS HSET ZRANGE ZREMRANGEBYSCORE
local now, chosen, attempt = clock(), nil, math.huge
for i, label in ipairs(request.labels) do
  local season_end, claim = tonumber(redis.call('ZSCORE', SEASONS, label)), load_claim(label)
  if claim.attempts + 1 < attempt and claim.lapses <= now
    and season_end and season_end > tonumber(KEPT_AFTER) and not is_done(label, season_end)
    and redis.call('EXISTS', KEYS[#KEYS - #request.labels + i]) == 0 and not has_running_batch(label)
  then
    chosen, attempt = label, claim.attempts + 1
  end
end
if chosen then save_claim(chosen, {token = request.token, lapses = now + request.lease, attempts = attempt}) end
redis.call('HSET', CLAIMS, ':' .. request.job, request.seen_through)
-- A season that is still listed would come back if `keep` were raised.
local oldest_listed = tonumber(redis.call('ZRANGE', SEASONS, 0, 0, 'WITHSCORES')[2] or 'inf')
redis.call('ZREMRANGEBYSCORE', CLAIMED, '-inf', '(' .. text(math.min(oldest_listed, tonumber(KEPT_AFTER))))
local reply = cmsgpack.pack(chosen and {chosen, attempt} or false)
-- needs: end_write
