-- Refuses a score that does not fit the rules. The client works out why.
-- needs: record

local function check_round(has_round)
  if has_round then error({err = 'RANKTOP MISFIT'}) end
end

local function make_row(score, values, round, data)
  return {score = score, values = values or empty, round = round, data = data}
end

-- `given` is a map whose keys are the names of values.
local function check_values(given)
  local unknown = 0
  for _ in pairs(given) do unknown = unknown + 1 end
  for i = 1, #value_names do
    if given[value_names[i]] then unknown = unknown - 1 end
  end
  if unknown > 0 then error({err = 'RANKTOP MISFIT'}) end
end

-- The row that is folded for one caller's score. `submission.details` may have values, round and data.
local function checked_row(submission)
  local details = submission.details or empty
  check_values(details.values or empty)
  check_round(details.round)
  return make_row(submission.amount, details.values, details.round, details.data)
end
