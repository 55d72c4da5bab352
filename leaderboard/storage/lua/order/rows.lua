-- Reads runs of rows, in the form that model/ranking.py calls a Window.
-- uses: order records? cohort_view?

local standings = cohort_view or order

-- `count` rows from the position `first`, among `size`.
local function window(set, size, first, count)
  local rows, rank, ahead, untied, players = nil, 0, 0, nil, nil
  if count > 0 and first < size then
    rows, rank, ahead, untied, players = standings.rows(set, first, first + count - 1)
  end
  rows = rows or {}
  if not (records or untied) then return {size, first, rank, ahead, rows} end
  return {size, first, rank, ahead, rows, records and records.of_rows(set, rows, players) or false, untied}
end

-- A player with `reach` rows on each side. With `fill`, what one side lacks is taken from the other.
local function around(set, size, player, reach, fill)
  -- An index of scores gives a position even to a player whose score another program has changed.
  if order.holds and not order.key_of then order.checked_record(set, player) end
  local position = standings.position(set, player)
  if not position then return window(set, size, 0, 0) end
  local first = math.max(0, fill and math.min(position - reach, size - 2 * reach - 1) or position - reach)
  return window(set, size, first, fill and 2 * reach + 1 or position + reach + 1 - first)
end

rows = {standings = standings, window = window, around = around}
