-- What a submitted score does to a record with values and data. scoring/totals.py applies the same modes.
-- uses: arithmetic records

local omitted, nothing = records.omitted, {}

local function is_better(record, other)
  if record.score ~= other.score then return (record.score > other.score) == DESCENDING end
  for i = 1, #TIEBREAKS do
    local own, others = records.tiebreak(record.values, i), records.tiebreak(other.values, i)
    if own ~= others then return own > others end
  end
  return false
end

local function is_same(record, other)
  if record.score ~= other.score or (record.data or false) ~= (other.data or false) then return false end
  for _, name in ipairs(VALUE_NAMES) do
    if (record.values[name] or omitted) ~= (other.values[name] or omitted) then return false end
  end
  return true
end

-- Whether the record has the retracted score, and each value that came with it.
local function still_stands(retracted, record)
  for name, value in pairs(retracted.values) do
    if (record.values[name] or omitted) ~= value then return false end
  end
  return record.score == retracted.score
end

-- As arithmetic.fold(), for a record. `details` may have values and data. It returns `old` itself if nothing changes.
function values(mode, old, amount, details)
  details = details or nothing
  local new = {score = amount, values = details.values or nothing, data = details.data}
  local present = type(old) == 'number' and {score = old, values = nothing} or old
  if mode == 'retract' then return present and not still_stands(new, present) and old or nil end
  if present and mode == 'add' then
    local sums, more = {}, new.values
    for i = 1, #VALUE_NAMES do
      local name = VALUE_NAMES[i]
      sums[name] = more[name] and arithmetic.fold('add', present.values[name], more[name]) or present.values[name]
    end
    new.score, new.values, new.data = arithmetic.fold('add', present.score, amount), sums, new.data or present.data
  end
  if present and (mode == 'best' and not is_better(new, present) or is_same(new, present)) then return old end
  return (new.data or VALUE_NAMES[1]) and new or new.score
end
