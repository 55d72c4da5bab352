-- Answers a repeat of a write with its first reply, so that it counts once however often it is sent.
--
-- A writer sends one write at a time and numbers them. The board keeps a record of each writer's last write:
-- its number in bytes 1 to 12, the digest of the commands that the writer is allowed in 13 to 20, and the reply.
-- keys: WRITERS OLD_WRITERS
-- args: WRITER_ID WRITE_NUMBER
-- commands: HGET HSET

local record_key = WRITERS
local record = redis.call('HGET', record_key, WRITER_ID)
if not record then
  record_key = OLD_WRITERS
  record = redis.call('HGET', record_key, WRITER_ID)
end
if record and string.sub(record, 1, 12) >= WRITE_NUMBER then
  -- Store it again, so that a WAIT after this repeat has a write to wait for.
  redis.call('HSET', record_key, WRITER_ID, record)
  return string.sub(record, 21)
end
