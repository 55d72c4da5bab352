-- Reads of the shown scores that need no tie index.
-- needs: standings scores
-- keys: SCORES[]
-- commands: ZCARD ZSCAN ZCOUNT ZRANGE
local function shown_size()
  return redis.call('ZCARD', SCORES[shown])
end

-- Nil if the player has none.
local function shown_score(player)
  return score_of(shown_for(player), player)
end

-- Returns the next cursor, and {player, score, ...}.
local function scan_shown(cursor, pattern, count)
  return unpack(redis.call('ZSCAN', SCORES[shown], cursor, 'MATCH', pattern, 'COUNT', count))
end

local function count_shown(low, high, excludes_high)
  return redis.call('ZCOUNT', SCORES[shown], text(low), (excludes_high and '(' or '') .. text(high))
end

-- The lowest and the highest finite score, or nothing.
local function shown_range()
  local lowest = redis.call('ZRANGE', SCORES[shown], '(-inf', '(+inf', 'BYSCORE', 'LIMIT', 0, 1, 'WITHSCORES')
  local highest = redis.call('ZRANGE', SCORES[shown], '(+inf', '(-inf', 'BYSCORE', 'REV', 'LIMIT', 0, 1, 'WITHSCORES')
  if lowest[1] then return tonumber(lowest[2]), tonumber(highest[2]) end
end
