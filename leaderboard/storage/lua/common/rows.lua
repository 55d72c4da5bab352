-- Reads a run of rows in the order of the standings.
-- needs: order
-- keys: SCORES[]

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

-- A player with `reach` rows on each side. With `fill`, what one side lacks is taken from the other.
local function window_around(standings, size, player, reach, fill)
  local position = position_of(standings, player)
  if not position then return window(standings, size, 0, 0) end
  local first = math.max(0, fill and math.min(position - reach, size - 2 * reach - 1) or position - reach)
  return window(standings, size, first, fill and 2 * reach + 1 or position + reach + 1 - first)
end
