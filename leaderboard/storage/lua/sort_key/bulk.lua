-- keys: INDEX[]
-- commands: ZMSCORE ZREM ZADD

local store_all_unindexed = store_all

-- It checks the old members before anything changes.
function store_all(standings, players, olds, news)
  -- Keys are worth remembering only where they are needed again, for one player's ranks.
  local key_of, removed, added, r, a = players[2] and make_sort_key or sort_key, {false}, {false, false}, 0, 0
  for i = 1, #players do
    local old, new = olds[i], news[i]
    if new ~= old then
      if old then removed[r + 1], r = key_of(old) .. ':' .. players[i], r + 1 end
      added[a + 1], added[a + 2], a = '0', key_of(new) .. ':' .. players[i], a + 2
    end
  end
  if r > 0 then
    local found = redis.call('ZMSCORE', INDEX[standings], unpack(removed))
    for i = 1, r do
      if not found[i] then out_of_step() end
    end
    redis.call('ZREM', INDEX[standings], unpack(removed))
  end
  if a > 0 then redis.call('ZADD', INDEX[standings], unpack(added)) end
  store_all_unindexed(standings, players, olds, news)
end
