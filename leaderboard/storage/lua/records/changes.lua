-- The score goes to the sorted set, and the rest of the record to RECORDS.
-- keys: RECORDS[]
-- commands: HSET HDEL

local store_in_set = store

function store(standings, player, old, new)
  local old_score, new_score = score_in(old), score_in(new)
  if old_score == new_score then
    changes[standings] = (changes[standings] or 0) + 1
  else
    store_in_set(standings, player, old_score, new_score)
  end
  if type(new) == 'table' then
    redis.call('HSET', RECORDS[standings], player, pack_record(new))
  elseif type(old) ~= 'number' then
    -- A newcomer may have left a record behind when another program removed them.
    redis.call('HDEL', RECORDS[standings], player)
  end
end
