#!lua flags=allow-oom
-- Gives a season the TTL that `keep` asks for. An earlier TTL stays, but with `request.keep_changed` only if it is an
-- expiry that the user set. It leaves no record of itself: a repeat changes nothing.
-- needs: layout permissions request contents deadline clock
-- commands: PEXPIRETIME UNLINK

local limit, now = math.min(board_deadline or math.huge, default_deadline or math.huge), clock()

local function retire(keys)
  local expiry = redis.call('PEXPIRETIME', keys[1])
  local deadline = expiry > 0 and not request.keep_changed and math.min(expiry, limit) or limit
  for _, key in ipairs(keys) do
    if deadline <= now then redis.call('UNLINK', key) else expire(key, deadline < math.huge and deadline) end
  end
end

for standings = 1, standings_count do retire(keys_of(standings)) end
for _, key in ipairs(season_keys()) do retire({key}) end
return cmsgpack.pack(true)
