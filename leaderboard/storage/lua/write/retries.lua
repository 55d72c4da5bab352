-- Answers a repeat of a write with its first reply, so that the write counts once however often it is sent.
--
-- A writer sends one write at a time. WRITE_NUMBER counts them in 12 digits, followed by 8 random bytes. WRITERS has
-- each writer's last write: WRITE_NUMBER in bytes 1 to 20, the digest of the commands that the writer is allowed in
-- bytes 21 to 28, and then the reply.
-- uses: generations

local key, last_write = WRITERS, redis.call('HGET', WRITERS, WRITER_ID)
if not last_write then key, last_write = OLD_WRITERS, redis.call('HGET', OLD_WRITERS, WRITER_ID) end

-- Nil unless this write is a repeat.
local function first_reply()
  if not last_write or string.sub(last_write, 1, 12) < string.sub(WRITE_NUMBER, 1, 12) then return nil end
  -- Either a late copy of an earlier write, whose reply nobody awaits, or a write from a clone of the writer's process.
  if string.sub(last_write, 1, 20) ~= WRITE_NUMBER then error({err = 'RANKTOP CLONED'}) end
  -- Store it again, so that a WAIT after this repeat has a write to wait for.
  redis.call('HSET', key, WRITER_ID, last_write)
  return string.sub(last_write, 29)
end

-- Stores the reply for a repeat, and returns it packed. A `redo` holds players' records, which an erasure would miss
-- here, so a repeat finds it empty.
local function record(reply, board_end)
  local lifetime, packed = 300000, cmsgpack.pack(reply)
  local stored = packed
  if type(reply) == 'table' and reply.redo then
    reply.redo = {}
    stored = cmsgpack.pack(reply)
  end
  if key ~= WRITERS then generations.rotate(WRITERS, OLD_WRITERS, generations.age_of(WRITERS), lifetime) end
  redis.call('HSET', WRITERS, WRITER_ID, WRITE_NUMBER .. COMMANDS_DIGEST .. stored)
  generations.expire(WRITERS, OLD_WRITERS, lifetime, board_end)
  return packed
end

local has_permissions = last_write and string.sub(last_write, 21, 28) == COMMANDS_DIGEST

retries = {first_reply = first_reply, record = record, has_permissions = has_permissions}
