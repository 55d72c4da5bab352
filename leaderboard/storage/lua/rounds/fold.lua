-- The mode applies within the row's round. The record is then the sum of the rounds that count.
-- args: COUNTED_ROUNDS

-- Its data is the latest that a counted round was given. `serial` orders those.
local function sum_of_rounds(rounds)
  local counted = math.min(#rounds, tonumber(COUNTED_ROUNDS))
  local score, values, latest = 0, empty, empty
  for i = 1, counted do
    local round = rounds[i]
    score = fold('add', score, round.score)
    if round.values then values = add_values(values, round.values) end
    if round.data and round.serial > (latest.serial or 0) then latest = round end
  end
  return {score = score, values = values, data = latest.data, counted = counted, rounds = rounds}
end

-- A round is stored without what it lacks.
local function as_row(round)
  return round and (round.values and round or {score = round.score, values = empty, data = round.data})
end

-- Of equal rounds, those without values are the first to be dropped, and then the one that changed last.
local function goes_before(row, round)
  if is_better(row, as_row(round)) then return true end
  return next(row.values) and not round.values and not is_better(as_row(round), row)
end

-- The new record also has `round`, the name of the one that changed.
function fold_record(mode, old, row)
  local rounds, count, before, serial = {}, 0, nil, 0
  for _, round in ipairs(rounds_in(old)) do
    if round.name == row.round then before = round else count = count + 1; rounds[count] = round end
    if round.data then serial = math.max(serial, round.serial) end
  end
  local old_row = as_row(before)
  local new_row = fold_row(mode, old_row, row)
  if new_row == old_row then return old end

  local low, high = 1, count + 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if goes_before(new_row, rounds[middle]) then high = middle else low = middle + 1 end
  end
  local changed = {name = row.round, score = new_row.score}
  if next(new_row.values) then changed.values = new_row.values end
  if new_row.data then changed.data, changed.serial = new_row.data, row.data and serial + 1 or before.serial end
  table.insert(rounds, low, changed)
  local record = sum_of_rounds(rounds)
  record.round = row.round
  return record
end
