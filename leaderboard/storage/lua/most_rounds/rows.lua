-- Scores rise only among those with equally many rounds, so a range of scores has a run for each such group.
-- keys: INDEX[]
-- commands: ZRANGE

function runs_between(standings, low, high)
  local runs, index = {}, INDEX[standings]
  local member = redis.call('ZRANGE', index, 0, 0)[1]
  while member do
    local group = string.sub(member, 1, score_start - 1)
    local first = count_ahead(index, group .. sortable(low))
    runs[#runs + 1] = {first = first, length = math.max(0, count_through(index, group .. sortable(high)) - first)}
    local next_group = count_through(index, group)
    member = redis.call('ZRANGE', index, next_group, next_group)[1]
  end
  return runs
end
