-- keys: WRITERS
-- args: WRITER_ID WRITE_NUMBER
-- constants: COMMANDS_DIGEST
-- commands: HSET

if quick_reply then
  redis.call('HSET', WRITERS, WRITER_ID, WRITE_NUMBER .. COMMANDS_DIGEST .. quick_reply)
  return quick_reply
end
