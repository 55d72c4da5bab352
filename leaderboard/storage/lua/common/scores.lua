-- Reads a sorted set in the board's direction.
-- needs: numbers
-- keys: SCORES[]
-- constants: DESCENDING
-- commands: ZSCORE ZCOUNT ZRANGE ZREVRANGE

-- Nil if the player has none.
local function score_of(standings, player)
  return tonumber(redis.call('ZSCORE', SCORES[standings], player))
end

-- These two take the score as text, which is how Redis gives it.
local function count_better(key, score)
  if DESCENDING then return redis.call('ZCOUNT', key, '(' .. score, '+inf') end
  return redis.call('ZCOUNT', key, '-inf', '(' .. score)
end

local function count_equal(key, score)
  return redis.call('ZCOUNT', key, score, score)
end

-- {member, score, ...} for the positions `first` to `last`, from 0. Equal scores come in the order that Redis gives.
local function slice(key, first, last)
  return redis.call(DESCENDING and 'ZREVRANGE' or 'ZRANGE', key, first, last, 'WITHSCORES')
end
