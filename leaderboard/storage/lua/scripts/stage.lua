#!lua
-- Adds `request.players` and their `scores`, best first, to the staged standings. Returns their size.
-- needs: begin_write staging changes limit contents
-- keys: SCORES[] BANS
-- commands: SCARD ZCARD PEXPIRE

-- Banned players are taken out only at the changeover, so leave room for them.
local room = most_players + redis.call('SCARD', BANS) - redis.call('ZCARD', SCORES[staging])
for i = 1, math.min(#request.players, room) do
  store(staging, request.players[i], nil, rounded(request.scores[i], math.abs(request.scores[i])))
end
-- Staged standings are not closed like the board's own. They expire unless the next step comes.
changes[staging] = nil
for _, key in ipairs(keys_of(staging)) do redis.call('PEXPIRE', key, 600000) end
local reply = cmsgpack.pack(redis.call('ZCARD', SCORES[staging]))
-- needs: end_write
