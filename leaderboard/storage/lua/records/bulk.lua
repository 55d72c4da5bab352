-- keys: SCORES[] RECORDS[]
-- commands: ZMSCORE HMGET ZADD HSET HDEL

function load_all(standings, players)
  local records = redis.call('ZMSCORE', SCORES[standings], unpack(players))
  local packed = redis.call('HMGET', RECORDS[standings], unpack(players))
  for i = 1, #players do records[i] = records[i] and unpack_record(packed[i], tonumber(records[i])) end
  return records
end

function store_all(standings, players, olds, news)
  local scores, records, bare, s, r = {false, false}, {false, false}, {}, 0, 0
  for i = 1, #players do
    local player, old, new = players[i], olds[i], news[i]
    if new ~= old then
      scores[s + 1], scores[s + 2], s = text(score_in(new)), player, s + 2
      if type(new) == 'table' then
        records[r + 1], records[r + 2], r = player, pack_record(new), r + 2
      else
        bare[#bare + 1] = player
      end
    end
  end
  if scores[1] then redis.call('ZADD', SCORES[standings], unpack(scores)) end
  if records[1] then redis.call('HSET', RECORDS[standings], unpack(records)) end
  if bare[1] then redis.call('HDEL', RECORDS[standings], unpack(bare)) end
end
