-- Counts the updates, and keeps the board's copy of the TTL in step with the set's own.
-- keys: WRITERS
-- commands: HINCRBY

if changes[1] then
  redis.call('HINCRBY', WRITERS, '#', changes[1] == 1 and '1' or changes[1])
  local deadline = deadline_of(1)
  if deadline ~= (board_deadline or default_deadline) then board_deadline = deadline end
end
