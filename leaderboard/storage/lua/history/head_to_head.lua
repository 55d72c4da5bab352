-- Under head-to-head, the client ranks the table from the whole history. Its ranking holds for as long as the history's
-- position stays the same, and a write sends that position in `request.position`.
--
-- A bystander is a player whom a write moves without giving them a score. `request.bystanders` has their new records.
-- uses: order forms log_entries

head_to_head = {}

-- A staged table includes the banned players until the changeover.
function head_to_head.bans()
  return IS_STAGED and {} or redis.call('SMEMBERS', BANS)
end

-- The time of the first entry, and the numbers of rewrites and of undone entries. New entries do not change it.
function head_to_head.edition()
  local rewrites = redis.call('HGET', LOG_METADATA[1], 'rewrites')
  return {log_entries.first_time(1) or 0, rewrites, redis.call('SCARD', VOIDED[1])}
end

-- False unless a write has left work to its client. operations/opponents/follow_ups.py does that work.
function head_to_head.follow_up()
  return redis.call('HGET', LOG_METADATA[1], 'follow-up')
end

-- Notes that the table must be ranked again. The note of a rename implies a new ranking, so it is not overwritten.
function head_to_head.unrank()
  redis.call('HSETNX', LOG_METADATA[1], 'follow-up', '[]')
end

-- A digest of how far the history has come.
function head_to_head.position()
  local last = log_entries.last_moment(1)
  return redis.sha1hex(cmsgpack.pack(head_to_head.edition(), last, head_to_head.bans(), head_to_head.follow_up()))
end

local changes = {}

-- May refuse, so call it before the script's first change.
function head_to_head.plan_bystanders()
  if request.position and request.position ~= head_to_head.position() then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  for player, sent in pairs(request.bystanders or {}) do
    local old = order.checked_record(1, player)
    if old and not forms.is_same(old, sent) then
      changes[#changes + 1] = {set = 1, player = player, old = old, new = forms.from_wire(sent)}
    end
  end
end

-- sets.lua calls this with its own `store` and `changed`, between a write's first changes and their new ranks.
-- Bystanders get no events, and do not count as updates.
function head_to_head.store_bystanders(store, changed)
  local count = changed[1] or 0
  for _, change in ipairs(changes) do store(change) end
  if changes[1] then changes, changed[1] = {}, count end
end
