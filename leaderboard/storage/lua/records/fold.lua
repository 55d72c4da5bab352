-- What a submitted row does to a record. A row has a score, values and perhaps data. These are pure functions.
-- needs: record
-- constants: DESCENDING

local function is_better(row, other)
  if row.score ~= other.score then return (row.score > other.score) == DESCENDING end
  for i = 1, #tiebreaks do
    local own, others = tiebreak_value(row.values, i), tiebreak_value(other.values, i)
    if own ~= others then return own > others end
  end
  return false
end

local function is_same(row, other)
  if row.score ~= other.score or (row.data or false) ~= (other.data or false) then return false end
  for _, name in ipairs(value_names) do
    if (row.values[name] or omitted) ~= (other.values[name] or omitted) then return false end
  end
  return true
end

local function add_values(values, more)
  local sums = {}
  for i = 1, #value_names do
    local name = value_names[i]
    sums[name] = more[name] and fold('add', values[name], more[name]) or values[name]
  end
  return sums
end

-- Returns `old` itself if nothing changes.
local function fold_row(mode, old, row)
  if not old then return row end
  if mode == 'best' then return is_better(row, old) and row or old end
  if mode == 'add' then
    local values = add_values(old.values, row.values)
    row = {score = fold('add', old.score, row.score), values = values, data = row.data or old.data}
  end
  return is_same(old, row) and old or row
end

function fold_record(mode, old, row)
  local old_row = type(old) == 'number' and {score = old, values = empty} or old
  local new = fold_row(mode, old_row, row)
  if new == old_row then return old end
  return (new.data or value_names[1]) and new or new.score
end

-- Whether a record or a round has the row's score, and each value that the row gives.
local function matches_row(row, held)
  for name, value in pairs(row.values) do
    if ((held.values or empty)[name] or omitted) ~= value then return false end
  end
  return held.score == row.score
end

function retracted(old, row)
  return not matches_row(row, type(old) == 'number' and {score = old} or old) and old or nil
end
