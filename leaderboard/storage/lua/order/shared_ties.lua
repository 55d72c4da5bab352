-- The order under shared ties, which is that of the sorted set itself.
-- uses: text records?

local range = DESCENDING and 'ZREVRANGE' or 'ZRANGE'

-- A record is all that a set holds about a player. It is the score itself, unless records.lua makes it a table.
local function score_in(record)
  return records and type(record) == 'table' and record.score or record
end

-- Takes the score as text, which is how Redis gives it.
local function count_better(key, score)
  if DESCENDING then return redis.call('ZCOUNT', key, '(' .. score, '+inf') end
  return redis.call('ZCOUNT', key, '-inf', '(' .. score)
end

-- {member, score, ...} for the positions `first` to `last`.
local function slice(key, first, last)
  return redis.call(range, key, first, last, 'WITHSCORES')
end

-- Nil if the player has none.
local function record(set, player)
  local score = tonumber(redis.call('ZSCORE', SCORES[set], player))
  return records and score and records.load(set, player, score) or score
end

shared_ties = {
  score_in = score_in, count_better = count_better, slice = slice, record = record,

  -- Where there is an index, order.lua has versions of these two that refuse if the index is out of step.
  checked_record = record,
  checked_size = function(set) return redis.call('ZCARD', SCORES[set]) end,

  -- Without a player, it is the rank that a newcomer with this record would take.
  rank = function(set, _player, ranked) return count_better(SCORES[set], text(score_in(ranked))) + 1 end,

  -- False if the player has no score.
  position = function(set, player) return redis.call(DESCENDING and 'ZREVRANK' or 'ZRANK', SCORES[set], player) end,

  players = function(set, first, last) return redis.call(range, SCORES[set], first, last) end,

  -- Returns {player, score, ...}, the first row's rank, and the number of players ahead of that row. Other orders
  -- may add two lists: the positions that have the previous row's score but do not tie with it, and the players.
  rows = function(set, first, last)
    local rows = slice(SCORES[set], first, last)
    local ahead = first == 0 and 0 or count_better(SCORES[set], rows[2])
    return rows, ahead + 1, ahead
  end,
}
