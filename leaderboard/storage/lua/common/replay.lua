-- Answers a repeat of a write with its first reply, so that it counts once however often it is sent.
--
-- A writer sends one write at a time. WRITE_NUMBER counts them in 12 digits, followed by 8 random bytes. The board
-- keeps a record of each writer's last write: WRITE_NUMBER in bytes 1 to 20, the digest of the commands that the
-- writer is allowed in 21 to 28, and the reply.
-- keys: WRITERS OLD_WRITERS
-- args: WRITER_ID WRITE_NUMBER
-- commands: HGET HSET

local last_write_key = WRITERS
local last_write = redis.call('HGET', last_write_key, WRITER_ID)
if not last_write then
  last_write_key = OLD_WRITERS
  last_write = redis.call('HGET', last_write_key, WRITER_ID)
end
if last_write and string.sub(last_write, 1, 12) >= string.sub(WRITE_NUMBER, 1, 12) then
  -- Either a late copy of an earlier write, whose reply nobody awaits, or a write from a clone of the writer's process.
  if string.sub(last_write, 1, 20) ~= WRITE_NUMBER then error({err = 'RANKTOP CLONED'}) end
  -- Store it again, so that a WAIT after this repeat has a write to wait for.
  redis.call('HSET', last_write_key, WRITER_ID, last_write)
  return string.sub(last_write, 29)
end
