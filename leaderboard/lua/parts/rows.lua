-- Reading runs of rows in the order of the standings.

local function checked_size(sheet)
  local size = call('ZCARD', sheet.set)
  if ties and size > 0 then index.check(sheet, size) end
  return size
end

local function position_of(sheet, player)
  if ties and not checked_score(sheet, player) then return nil end
  if ties == 'first' then return call('ZRANK', sheet.index, index.member(sheet, player)) end
  return call(desc and 'ZREVRANK' or 'ZRANK', sheet.set, player) or nil
end

local function rows_by_arrival(sheet, first, last)
  local rows = call('ZRANGE', sheet.index, first, last, 'WITHSCORES')
  for i = 1, #rows, 2 do
    rows[i], rows[i + 1] = string.sub(rows[i], index.STAMP + 1), index.oriented(tonumber(rows[i + 1]))
    if score_of(sheet, rows[i]) ~= rows[i + 1] then index.out_of_step() end
  end
  return rows
end

local function check_distinct_scores(sheet, rows, rank)
  local indexed, at = slice(sheet.index, rank - 1, rank - 2 + #rows / 2), 2
  for i = 2, #rows, 2 do
    -- As numbers, because 0 and -0 are one score.
    if i > 2 and tonumber(rows[i]) ~= tonumber(rows[i - 2]) then at = at + 2 end
    if tonumber(indexed[at] or '') ~= tonumber(rows[i]) then index.out_of_step() end
  end
end

-- {position, rank of the first row, players ahead of it, {player, score, ...}}; ties.py ranks the rest.
local function window(sheet, size, first, count)
  if count <= 0 or first >= size then return {first, 0, 0, {}} end
  local last = first + count - 1
  if ties == 'first' then return {first, first + 1, first, rows_by_arrival(sheet, first, last)} end
  local rows = slice(sheet.set, first, last)
  local ahead = first == 0 and 0 or count_better(sheet.set, tonumber(rows[2]))
  local rank = ahead + 1
  if ties then
    rank = first == 0 and 1 or rank_of(sheet, rows[1], tonumber(rows[2]))
    check_distinct_scores(sheet, rows, rank)
  end
  return {first, rank, ahead, rows}
end

-- n rows on each side. With `fill`, what one side lacks is taken from the other.
local function window_around(sheet, size, player, n, fill)
  local position = position_of(sheet, player)
  if not position then return window(sheet, size, 0, 0) end
  local first = math.max(0, fill and math.min(position - n, size - 2 * n - 1) or position - n)
  return window(sheet, size, first, fill and 2 * n + 1 or position + n + 1 - first)
end
