-- The two accounts' bases become one. Their entries are left to traces/rewritten_log.lua.
-- In the sets `request.corrected`, those entries together would not give the merged record, so that is logged as set.
-- needs: merged packed log
-- keys: BASES[]
-- commands: HGET HSET HDEL
local pass_on_without_history = pass_on

local function merged_base(kept, other)
  if not kept then return other end
  local earlier, later = {cmsgpack.unpack(kept)}, {cmsgpack.unpack(other)}
  if earlier[1] > later[1] or earlier[1] == later[1] and earlier[2] > later[2] then earlier, later = later, earlier end
  local stamp_field, record_field = 3, 4
  local last, first = unpacked_whole(later[record_field]), unpacked_whole(earlier[record_field])
  local fits, record = pcall(merged_record, last, first, {})
  if fits then later[record_field] = packed_whole(record) end
  later[stamp_field] = later[stamp_field] or earlier[stamp_field]
  return cmsgpack.pack(unpack(later))
end

function pass_on(old, new, records)
  pass_on_without_history(old, new, records)
  for standings = 1, standings_count do
    local other = redis.call('HGET', BASES[standings], old)
    if other then
      redis.call('HSET', BASES[standings], new, merged_base(redis.call('HGET', BASES[standings], new), other))
      redis.call('HDEL', BASES[standings], old)
    end
  end
  is_one_write = true
  for _, standings in ipairs(request.corrected) do
    for _, row in ipairs(records[standings] and rows_of(records[standings]) or {}) do
      local amount, details = split_row(row)
      log(standings, next_moment(standings), new, amount, score_in(records[standings]), 'set', details)
    end
  end
end
