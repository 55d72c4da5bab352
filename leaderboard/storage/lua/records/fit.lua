-- Refuses a score that does not fit the rules. The client works out why.
-- needs: record

local function check_round(has_round)
  if has_round then error({err = 'RANKTOP MISFIT'}) end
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
