-- The rows come from the index, and each must have the same score in the set.
-- keys: INDEX[]
-- commands: ZRANGE

function rows_at(standings, first, last)
  local rows = redis.call('ZRANGE', INDEX[standings], first, last, 'WITHSCORES')
  for i = 1, #rows, 2 do
    rows[i], rows[i + 1] = player_in(rows[i]), turned(tonumber(rows[i + 1]))
    if score_of(standings, rows[i]) ~= rows[i + 1] then out_of_step() end
  end
  return rows, first + 1, first
end
