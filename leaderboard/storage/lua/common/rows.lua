-- Reads a run of rows in the order of the standings.
-- needs: order
-- keys: SCORES[]
-- constants: DESCENDING
-- commands: ZCOUNT

-- Returns {player, score, ...}, the first row's rank, and the number of players ahead of that row.
local function rows_at(standings, first, last)
  local rows = slice(SCORES[standings], first, last)
  local ahead = first == 0 and 0 or count_better(SCORES[standings], rows[2])
  return rows, ahead + 1, ahead
end

-- What model/ranking.py needs to rank `count` rows from position `first`.
local function window(standings, size, first, count)
  if count <= 0 or first >= size then return {size, first, 0, 0, {}} end
  local rows, rank, ahead = rows_at(standings, first, first + count - 1)
  return {size, first, rank, ahead, rows}
end

-- What model/records.py needs to give the players of {player, score, ...} their values, rounds and data.
local function details_of(_standings, _rows)
  return false
end

-- The runs of rows with scores from `low` to `high`, each as its first position and its length.
local function runs_between(standings, low, high)
  local first = count_better(SCORES[standings], text(DESCENDING and high or low))
  return {{first = first, length = redis.call('ZCOUNT', SCORES[standings], text(low), text(high))}}
end

-- A player with `reach` rows on each side. With `fill`, what one side lacks is taken from the other.
local function window_around(standings, size, player, reach, fill)
  local position = position_of(standings, player)
  if not position then return window(standings, size, 0, 0) end
  local first = math.max(0, fill and math.min(position - reach, size - 2 * reach - 1) or position - reach)
  return window(standings, size, first, fill and 2 * reach + 1 or position + reach + 1 - first)
end
