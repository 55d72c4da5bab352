-- A log expires with its set.
-- needs: log_keys
-- keys: LATEST[] BASES[]
-- commands: PEXPIRETIME

for standings in pairs(changes) do
  local deadline = deadline_of(standings)
  -- A hall, or a rolling window that is yet to begin, may have only bases.
  if deadline or math.max(redis.call('PEXPIRETIME', LATEST[standings]), redis.call('PEXPIRETIME', BASES[standings])) > 0
  then
    for _, key in ipairs(log_keys(standings)) do expire(key, deadline) end
  end
end
