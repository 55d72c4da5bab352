-- A log expires with its set.
-- needs: log_keys
-- keys: LATEST[]
-- commands: PEXPIRETIME

for standings in pairs(changes) do
  local deadline = deadline_of(standings)
  if deadline or redis.call('PEXPIRETIME', LATEST[standings]) > 0 then
    for _, key in ipairs(log_keys(standings)) do expire(key, deadline) end
  end
end
