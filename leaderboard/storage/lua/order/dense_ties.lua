-- The order under dense ties, where only the score decides. A rank counts the distinct scores that are better.
-- INDEX holds each distinct score, and INDEX_METADATA the number of players. order.lua describes the functions.
-- uses: text shared_ties out_of_step

dense_ties = {}

local score_in, count_better = shared_ties.score_in, shared_ties.count_better

local function is_unused(set, score)
  return redis.call('ZCOUNT', SCORES[set], score, score) == 0
end

function dense_ties.holds(set, _player, record)
  return redis.call('ZSCORE', INDEX[set], text(score_in(record)))
end

function dense_ties.count(set)
  return tonumber(redis.call('HGET', INDEX_METADATA[set], 'players')) or 0
end

function dense_ties.rank(set, _player, record)
  return count_better(INDEX[set], text(score_in(record))) + 1
end

function dense_ties.first_with_rank(set, rank)
  local score = shared_ties.slice(INDEX[set], rank - 1, rank - 1)[2]
  return score and count_better(SCORES[set], score)
end

-- The rows' distinct scores must be those of the index, from the first row's rank on.
function dense_ties.rows(set, first, last)
  local rows, _, ahead = shared_ties.rows(set, first, last)
  local rank = first == 0 and 1 or count_better(INDEX[set], rows[2]) + 1
  local indexed, at = shared_ties.slice(INDEX[set], rank - 1, rank - 2 + #rows / 2), 2
  for i = 2, #rows, 2 do
    -- Compare numbers, not text, because 0 and -0 are one score.
    if i > 2 and tonumber(rows[i]) ~= tonumber(rows[i - 2]) then at = at + 2 end
    if tonumber(indexed[at] or '') ~= tonumber(rows[i]) then out_of_step() end
  end
  return rows, rank, ahead
end

function dense_ties.update(change)
  local set, old, new = change.set, score_in(change.old), score_in(change.new)
  old, new = old and text(old), new and text(new)
  if old and is_unused(set, old) then redis.call('ZREM', INDEX[set], old) end
  if new then redis.call('ZADD', INDEX[set], new, new) end
  if not (old and new) then redis.call('HINCRBY', INDEX_METADATA[set], 'players', new and '1' or '-1') end
end

-- A repair leaves the number of players wrong until its end, so that nobody trusts the index meanwhile.
function dense_ties.prune(set, member, score)
  if not is_unused(set, text(score)) then return false end
  redis.call('ZREM', INDEX[set], member)
  redis.call('HSET', INDEX_METADATA[set], 'players', -1)
  return true
end

function dense_ties.add(set, _player, record)
  redis.call('ZADD', INDEX[set], text(score_in(record)), text(score_in(record)))
  redis.call('HSET', INDEX_METADATA[set], 'players', -1)
end

function dense_ties.end_repair(set)
  redis.call('HSET', INDEX_METADATA[set], 'players', redis.call('ZCARD', SCORES[set]))
end
