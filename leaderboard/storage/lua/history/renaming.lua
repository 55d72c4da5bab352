-- The two accounts' bases become one. Their entries are left to traces/rewritten_log.lua.
--
-- In the sets `request.corrected`, those entries together would not give the merged record. So that is logged as set,
-- with the detail `merged`. An entry would count in other rolling windows too, so with `request.rebases` the record
-- becomes the base instead.
-- needs: merged packed log
-- keys: BASES[] LOG_METADATA[]
-- commands: HGET HSET HDEL
local hand_over_without_history = hand_over

-- The records merge as they do on the board, where the new id's stands under `set`. The place is the later base's.
local function merged_base(kept, other)
  if not kept then return other end
  local earlier, later = {cmsgpack.unpack(kept)}, {cmsgpack.unpack(other)}
  local stamp_field, record_field = 3, 4
  local kept_record, other_record = unpacked_whole(earlier[record_field]), unpacked_whole(later[record_field])
  local fits, record = pcall(merged_record, kept_record, other_record, {})
  if earlier[1] > later[1] or earlier[1] == later[1] and earlier[2] > later[2] then earlier, later = later, earlier end
  if fits then later[record_field] = packed_whole(record) end
  later[stamp_field] = later[stamp_field] or earlier[stamp_field]
  return cmsgpack.pack(unpack(later))
end

local function log_merged(standings, player, record)
  is_one_write = true
  for _, row in ipairs(record and rows_of(record) or {}) do
    local amount, details = split_row(row)
    details = details or {}
    details.merged = true
    log(standings, next_moment(standings), player, amount, score_in(record), 'set', details)
  end
end

local function rebase_merged(standings, player, record, stamp)
  local now = next_moment(standings)
  redis.call('HSET', BASES[standings], player, cmsgpack.pack(now, now, stamp, packed_whole(record)))
  redis.call('HSET', LOG_METADATA[standings], 'begins', text(now), 'revision', '-' .. text(now))
  changes[standings] = changes[standings] or 0
end

function hand_over(old, new, merged)
  hand_over_without_history(old, new, merged)
  for standings = 1, standings_count do
    local other = redis.call('HGET', BASES[standings], old)
    if other then
      redis.call('HSET', BASES[standings], new, merged_base(redis.call('HGET', BASES[standings], new), other))
      redis.call('HDEL', BASES[standings], old)
    end
  end
  local correct = request.rebases and rebase_merged or log_merged
  if merged.left then log(merged.left, next_moment(merged.left), new, 0, false, 'remove') end
  for standings = 1, last_played do
    if request.corrected[standings] or standings == merged.joined then
      correct(standings, new, merged.records[standings], merged.stamps[standings])
    end
  end
end
