-- The sequence of every write. It answers a repeat with its first reply, so that a write counts once however often it
-- is sent. Redis does not roll back, so everything that can refuse must come before the first change.
--
-- A writer sends one write at a time. WRITE_NUMBER counts them in 12 digits, followed by 8 random bytes. WRITERS has
-- each writer's last write: WRITE_NUMBER in bytes 1 to 20, the digest of the commands that the writer is allowed in
-- bytes 21 to 28, and then the reply.
-- uses: layout guards expiry generations sets ids? foreign_sets? seasons? promotion? past_moves? seating?
-- uses: cohort_promotion? log? freeze? head_to_head?

local key, last_write = WRITERS, redis.call('HGET', WRITERS, WRITER_ID)
if not last_write then key, last_write = OLD_WRITERS, redis.call('HGET', OLD_WRITERS, WRITER_ID) end

-- Stores the reply for a repeat, and returns it packed. A `redo` is stored empty, because it holds players' records and
-- an erasure would miss them here.
local function record_reply(reply, board_end)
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

-- `work` makes the changes and returns the reply.
function write(work)
  if last_write and string.sub(last_write, 1, 12) >= string.sub(WRITE_NUMBER, 1, 12) then
    -- Either a late copy of an earlier write, whose reply nobody awaits, or a write from a clone of the process.
    if string.sub(last_write, 1, 20) ~= WRITE_NUMBER then error({err = 'RANKTOP CLONED'}) end
    -- Store the record again, so that a WAIT after this repeat has a write to wait for.
    redis.call('HSET', key, WRITER_ID, last_write)
    return string.sub(last_write, 29)
  end

  local latest_season = layout()
  guards.check_permissions(last_write and string.sub(last_write, 21, 28) == COMMANDS_DIGEST)
  guards.check_lock()
  if head_to_head then head_to_head.plan_bystanders() end
  if seasons then seasons.begin(latest_season) end
  if promotion then promotion.settle() end

  local reply = work()

  local changed = sets.changed
  if log then log.store(changed) end
  if freeze then freeze.store(changed) end
  sets.close()
  if seasons then seasons.close(changed) end
  if promotion then promotion.close(changed) end
  if past_moves then past_moves.close(changed) end
  if seating then seating.close(changed) end
  if cohort_promotion then cohort_promotion.close(changed) end
  if foreign_sets then foreign_sets.close() end
  local board_end = expiry.close()
  if ids then ids.close(board_end) end
  return record_reply(reply, board_end)
end
