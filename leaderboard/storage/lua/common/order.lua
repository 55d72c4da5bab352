-- Where a player stands under shared ties, where the sorted set itself is the order.
-- A position counts from 0 and is never shared. A rank counts from 1 and follows the tie rule.
-- needs: record
-- keys: SCORES[]
-- constants: DESCENDING
-- commands: ZCARD ZRANK ZREVRANK ZRANGE ZREVRANGE

-- These three refuse if the order cannot be trusted, which only an index can cause.
local checked_record = score_of

local function checked_size(standings)
  return redis.call('ZCARD', SCORES[standings])
end

local function check_players_ahead(_standings, _score) end

local function rank_of(standings, _player, score)
  return count_better(SCORES[standings], text(score)) + 1
end

local function rank_for_newcomer(standings, score, _values)
  return rank_of(standings, nil, score)
end

-- False if the player has no score.
local function position_of(standings, player)
  return redis.call(DESCENDING and 'ZREVRANK' or 'ZRANK', SCORES[standings], player)
end

local function first_position_of_rank(_standings, size, rank)
  return math.min(rank - 1, size)
end

local function players_at(standings, first, last)
  return redis.call(DESCENDING and 'ZREVRANGE' or 'ZRANGE', SCORES[standings], first, last)
end

-- Takes a line that has `above` players above it, and moves it up or down until it divides no tie.
local function line_outside_ties(standings, above, upward)
  local pair = slice(SCORES[standings], above - 1, above)
  local score = pair[2]
  if tonumber(score) ~= tonumber(pair[4] or '') then return above end
  return count_better(SCORES[standings], score) + (upward and 0 or count_equal(SCORES[standings], score))
end

-- Bytes that sort as the player stands, where the score and the stamp do not tell.
local function sort_key_of(_standings, _player, _score)
  return false
end

-- What orders a player among equal scores, if anything other than the id does.
local function stamp_of(_standings, _player)
  return false
end
