-- The end of every script that writes: finishes the changed sets, records `reply` for a repeat, and returns it.
-- The `settle` parts come first, and store what the script has only noted.
-- needs: settle close deadline generations board_end
-- keys: DEADLINE WRITERS OLD_WRITERS
-- args: WRITER_ID WRITE_NUMBER
-- constants: COMMANDS_DIGEST
-- commands: SET UNLINK HSET

if board_deadline ~= stored_deadline then
  if board_deadline then
    redis.call('SET', DEADLINE, text(board_deadline), 'PXAT', text(board_deadline))
  else
    redis.call('UNLINK', DEADLINE)
  end
end
do
  local record_lifetime, ends_at = 300000, board_end()
  if last_write_key ~= WRITERS then rotate(WRITERS, OLD_WRITERS, generation_age(WRITERS), record_lifetime) end
  redis.call('HSET', WRITERS, WRITER_ID, WRITE_NUMBER .. COMMANDS_DIGEST .. reply)
  expire_generations(WRITERS, OLD_WRITERS, record_lifetime, ends_at)
  expire_ids(ends_at)
end
return reply
