-- The positions, among the rows last read, that have the score of the row before and yet do not tie with it.
local untied_in_cohort = {}

function rows_at(league, first, last)
  local rows = {}
  for at = first + 1, math.min(last + 1, #viewed) do
    local row = viewed[at]
    rows[#rows + 1], rows[#rows + 2] = row.player, row.score
    if at > first + 1 and row.score == viewed[at - 1].score and not is_tied(league, viewed, at) then
      untied_in_cohort[#untied_in_cohort + 1] = at - 1
    end
  end
  return rows, standing_among(league, viewed, first + 1)
end

local window_with_details = window

function window(league, size, first, count)
  local details_field, untied_field = 6, 7
  untied_in_cohort = {}
  local found = window_with_details(league, size, first, count)
  found[details_field], found[untied_field] = found[details_field] or false, untied_in_cohort
  return found
end

function runs_between(_league, low, high)
  local runs = {}
  for at, row in ipairs(viewed) do
    local run = runs[#runs]
    if row.score >= low and row.score <= high then
      if run and run.first + run.length == at - 1 then
        run.length = run.length + 1
      else
        runs[#runs + 1] = {first = at - 1, length = 1}
      end
    end
  end
  return runs
end
