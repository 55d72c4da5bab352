-- The end of every script that writes: finishes the changed sets, records `reply` for a repeat, and returns it.
-- needs: close deadline generations
-- keys: DEADLINE WRITERS OLD_WRITERS
-- args: WRITER_ID WRITE_NUMBER
-- constants: COMMANDS_DIGEST
-- commands: SET UNLINK

if board_deadline ~= stored_deadline then
  if board_deadline then
    local at = string.format('%d', board_deadline)
    redis.call('SET', DEADLINE, at, 'PXAT', at)
  else
    redis.call('UNLINK', DEADLINE)
  end
end
remember(WRITERS, OLD_WRITERS, WRITER_ID, WRITE_NUMBER .. COMMANDS_DIGEST .. reply, 300000)
return reply
