-- Reads of the SHOWN set, or of the cohort that the caller named, that need no tie index.
-- uses: text cohort_view?

shown = {}

local key = SCORES[SHOWN]

function shown.size()
  return cohort_view and #cohort_view.all(SHOWN) or redis.call('ZCARD', key)
end

-- As PTTL, but an expiry also holds while the set is empty.
function shown.time_to_live()
  local left = redis.call('PTTL', key)
  return left == -2 and redis.call('PTTL', DEADLINE) or left
end

-- How many scores have changed. sets.lua counts them.
function shown.updates()
  return tonumber(redis.call('HGET', WRITERS, SHOWN_COUNTER)) or 0
end

-- Returns the next cursor, and {player, score, ...}. A cohort comes whole, whatever the pattern.
function shown.scan(cursor, pattern, count)
  if not cohort_view then return unpack(redis.call('ZSCAN', key, cursor, 'MATCH', pattern, 'COUNT', count)) end
  local rows = {}
  for at, row in ipairs(cohort_view.all(SHOWN)) do rows[2 * at - 1], rows[2 * at] = row.player, text(row.score) end
  return '0', rows
end

function shown.count(low, high, excludes_high)
  if not cohort_view then return redis.call('ZCOUNT', key, text(low), (excludes_high and '(' or '') .. text(high)) end
  local count = 0
  for _, row in ipairs(cohort_view.all(SHOWN)) do
    if row.score >= low and (row.score < high or row.score == high and not excludes_high) then count = count + 1 end
  end
  return count
end

-- The lowest and the highest finite score, or nothing.
function shown.range()
  if not cohort_view then
    local lowest = redis.call('ZRANGE', key, '(-inf', '(+inf', 'BYSCORE', 'LIMIT', 0, 1, 'WITHSCORES')
    local highest = redis.call('ZRANGE', key, '(+inf', '(-inf', 'BYSCORE', 'REV', 'LIMIT', 0, 1, 'WITHSCORES')
    return tonumber(lowest[2] or ''), tonumber(highest[2] or '')
  end
  local low, high
  for _, row in ipairs(cohort_view.all(SHOWN)) do
    if math.abs(row.score) < math.huge then
      low, high = math.min(low or row.score, row.score), math.max(high or row.score, row.score)
    end
  end
  return low, high
end
