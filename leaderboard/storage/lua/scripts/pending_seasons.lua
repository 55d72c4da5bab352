#!lua flags=no-writes
-- One step of listing the played seasons that ended after `request.cursor` and by `request.through`, and that the job
-- `request.job` has not done. Also returns the time up to which that job had last seen the seasons.
-- needs: begin_read claims
-- keys: SEASONS CLAIMS
-- args: KEPT_AFTER
-- commands: ZRANGE HGET
local after = math.max(tonumber(request.cursor), request.since, tonumber(KEPT_AFTER))
local played = redis.call(
  'ZRANGE', SEASONS, '(' .. text(after), request.through, 'BYSCORE', 'LIMIT', 0, 500, 'WITHSCORES'
)
local labels = {}
for i = 1, #played, 2 do
  if not is_done(played[i], tonumber(played[i + 1])) then labels[#labels + 1] = played[i] end
end
return cmsgpack.pack({
  labels = labels, cursor = played[1000] and text(tonumber(played[1000])) or '0',
  seen_through = tonumber(redis.call('HGET', CLAIMS, ':' .. request.job)) or false,
})
