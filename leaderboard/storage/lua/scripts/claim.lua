#!lua flags=allow-oom
-- Claims the first of `request.labels` that is neither done nor held by another worker, nor has scores that a freeze
-- holds. Each one's hash of waiting players is passed after the declared keys. Returns its label and the attempt.
-- As a write to the current season, it closes the earlier ones for good.
-- needs: begin_write claims clock
-- keys: SEASONS CLAIMS CLAIMED
-- args: KEPT_AFTER
-- commands: ZSCORE EXISTS HSET ZREMRANGEBYSCORE
local now, claimed = clock(), false
for i, label in ipairs(request.labels) do
  local season_end, claim = tonumber(redis.call('ZSCORE', SEASONS, label)), load_claim(label)
  if season_end and season_end > tonumber(KEPT_AFTER) and not is_done(label, season_end) and claim.lapses <= now
    and redis.call('EXISTS', KEYS[#KEYS - #request.labels + i]) == 0
  then
    claimed = {label, claim.attempts + 1}
    save_claim(label, {token = request.token, lapses = now + request.lease, attempts = claim.attempts + 1})
    break
  end
end
redis.call('HSET', CLAIMS, ':' .. request.job, request.seen_through)
redis.call('ZREMRANGEBYSCORE', CLAIMED, '-inf', KEPT_AFTER)
local reply = cmsgpack.pack(claimed)
-- needs: end_write
