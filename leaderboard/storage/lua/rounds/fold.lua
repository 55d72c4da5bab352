-- The mode applies within the row's round. The record is then the sum of the rounds that count, and of the player's
-- own values, which a row changes if its round is ''.
-- args: COUNTED_ROUNDS

-- Returns the record. Its data comes from whichever of the counted rounds and `own` has the highest `serial`.
local function sum_of(rounds, own)
  local counted = math.min(#rounds, tonumber(COUNTED_ROUNDS))
  local score, values, latest = 0, own and own.values or empty, own and own.data and own or empty
  for i = 1, counted do
    local round = rounds[i]
    score = fold('add', score, round.score)
    if round.values then values = add_values(values, round.values) end
    if round.data and round.serial > (latest.serial or 0) then latest = round end
  end
  return {score = score, values = values, data = latest.data, counted = counted, rounds = rounds, own = own}
end

-- A round is stored without what it lacks.
local function as_row(round)
  return round and (round.values and round or {score = round.score, values = empty, data = round.data})
end

-- Of equal rounds, the one that changed last is the first to be dropped.
local function insert_round(rounds, round)
  local row, low, high = as_row(round), 1, #rounds + 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if is_better(row, as_row(rounds[middle])) then high = middle else low = middle + 1 end
  end
  table.insert(rounds, low, round)
end

-- The new record also has `round`, the one that changed.
function fold_record(mode, old, row)
  local own = type(old) == 'table' and old.own or nil
  local rounds, count, before, serial = {}, 0, row.round == '' and own or nil, own and own.serial or 0
  for _, round in ipairs(rounds_in(old)) do
    if round.name == row.round then before = round else count = count + 1; rounds[count] = round end
    if round.data then serial = math.max(serial, round.serial) end
  end
  local old_row = as_row(before)
  local new_row = fold_row(mode, old_row, row)
  if new_row == old_row then return old end

  local changed = {name = row.round, score = new_row.score}
  if next(new_row.values) then changed.values = new_row.values end
  if new_row.data then changed.data, changed.serial = new_row.data, row.data and serial + 1 or before.serial end
  if row.round == '' then return sum_of(rounds, changed) end
  insert_round(rounds, changed)
  local record = sum_of(rounds, own)
  record.round = changed
  return record
end

-- A player who has neither a round nor values of their own leaves the board.
function retracted(old, row)
  if type(old) == 'number' then return old end
  local rounds, own = {}, old.own
  if own and row.round == '' and matches_row(row, own) then own = nil end
  for _, round in ipairs(rounds_in(old)) do
    rounds[#rounds + 1] = not (round.name == row.round and matches_row(row, round)) and round or nil
  end
  if own == old.own and #rounds == #rounds_in(old) then return old end
  return (own or rounds[1]) and sum_of(rounds, own) or nil
end
