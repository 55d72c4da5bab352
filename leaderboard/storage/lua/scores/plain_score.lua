-- Applies a score to a board that is one sorted set, as scores.lua and sets.lua would, and publishes it. Returns the
-- result that submission.lua describes, and whether the score changed. Returns nil if the old score is infinite.
-- uses: text arithmetic plain_log?

local function rank_of(key, score)
  if DESCENDING then return redis.call('ZCOUNT', key, '(' .. score, '+inf') + 1 end
  return redis.call('ZCOUNT', key, '-inf', '(' .. score) + 1
end

function plain_score(player, amount, mode)
  local call, key = redis.call, SCORES[1]
  local old = tonumber(call('ZSCORE', key, player))
  if old == math.huge or old == -math.huge then return nil end
  local new, increment = arithmetic.fold(mode, old, amount)
  local from = old and text(old)
  local old_rank = old and rank_of(key, from)
  local rank = old_rank
  if new ~= old then
    local to = text(new)
    call(increment and 'ZINCRBY' or 'ZADD', key, increment and text(increment) or to, player)
    rank = rank_of(key, to)
    call('PUBLISH', CHANNEL, string.format(
      old and '%s","type":"score","player":%s,"score":%s,"rank":%d,"previous_score":%s,"previous_rank":%d}'
        or '%s","type":"score","player":%s,"score":%s,"rank":%d,"previous_score":null,"previous_rank":null}',
      EVENT_START, cjson.encode(player), to, rank, from, old_rank))
  end
  local moment = plain_log and plain_log(player, amount, new, mode)
  local result = {new, rank, old or false, old_rank or false, false, SEASON or false, false, moment and false, moment}
  return result, new ~= old
end
