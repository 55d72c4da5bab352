-- As checked_record() and store(), for many players at once.
-- needs: numbers record
-- keys: SCORES[]
-- commands: ZMSCORE ZADD

-- Has false for a player who has no record.
local function load_all(standings, players)
  local scores = redis.call('ZMSCORE', SCORES[standings], unpack(players))
  for i = 1, #players do scores[i] = scores[i] and tonumber(scores[i]) end
  return scores
end

local function store_all(standings, players, olds, news)
  local scores, count = {false, false}, 0
  for i = 1, #players do
    if news[i] ~= olds[i] then scores[count + 1], scores[count + 2], count = text(news[i]), players[i], count + 2 end
  end
  if count > 0 then redis.call('ZADD', SCORES[standings], unpack(scores)) end
end
