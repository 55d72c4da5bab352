-- `request.details` may have values, rounds and data, each a list with an item for each row. Its `names` is a map whose
-- keys are the names of the values in the whole batch, so that the first step meets any that is unknown.
-- needs: fit

local details = request.details or empty

local function check_matches()
  if details.matches then error({err = 'RANKTOP MISFIT'}) end
end

function check_details()
  check_values(details.names or empty)
  check_matches()
  check_round(details.rounds)
end

function row_at(i)
  local values, rounds, data = details.values or empty, details.rounds or empty, details.data or empty
  return make_row(tonumber(request.amounts[i]), values[i], rounds[i], data[i])
end
