-- The rows come from the index. Each must have the same score in the set, and the set must have as many players ahead
-- of the first and the last, or another program has moved someone else in or out.
-- keys: INDEX[]
-- commands: ZRANGE

function rows_at(standings, first, last)
  local rows = redis.call('ZRANGE', INDEX[standings], first, last, 'WITHSCORES')
  for i = 1, #rows, 2 do
    rows[i], rows[i + 1] = player_in(rows[i]), index_score(tonumber(rows[i + 1]))
    if score_of(standings, rows[i]) ~= rows[i + 1] then out_of_step() end
  end
  check_players_ahead(standings, rows[2])
  if rows[#rows] ~= rows[2] then check_players_ahead(standings, rows[#rows]) end
  return rows, first + 1, first
end
