#!lua flags=allow-oom
-- Extends the claim on `request.label` to `request.lease` milliseconds from now or, with `request.done`, marks that
-- season as done. It does not wait for a lock, during which the claim could lapse.
-- needs: replay layout permissions claims clock
-- keys: CLAIMS CLAIMED
-- args: KEPT_AFTER
-- commands: ZADD HDEL HGET HSET
local claim = load_claim(request.label)
if claim.token ~= request.token then error({err = 'RANKTOP CLAIM_LOST'}) end
if request.done then
  redis.call('ZADD', CLAIMED, text(request.season_end), claim_field(request.label))
  redis.call('HDEL', CLAIMS, claim_field(request.label))
  if tonumber(redis.call('HGET', CLAIMS, ':' .. request.job)) == request.season_start then
    redis.call('HSET', CLAIMS, ':' .. request.job, text(request.season_end))
  end
else
  claim.lapses, claim.token = clock() + request.lease, request.lease > 0 and claim.token or nil
  save_claim(request.label, claim)
end
local reply = cmsgpack.pack(request.season_end > tonumber(KEPT_AFTER))
-- needs: end_write
