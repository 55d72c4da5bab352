-- The order within one cohort, for a read. It has the functions of order.lua that reads use.
-- The cohort is the one that the caller named, or else the one that `request.player` is in.
-- uses: order cohorts

cohort_view = {}

local viewed = nil

-- The cohort's rows. A player whom another program has added is alone until their next score.
local function rows_of(league)
  if not viewed then
    local cohort = NAMED_COHORT or cohorts.of(league, request.player)
    viewed = cohorts.sorted_rows(league, cohort and cohorts.players(league, cohort) or {request.player}, true)
  end
  return viewed
end

cohort_view.all = rows_of

function cohort_view.checked_size(league)
  order.checked_size(league)
  return #rows_of(league)
end

function cohort_view.position(league, player)
  local at = cohorts.place(rows_of(league), player)
  return at and at - 1 or false
end

function cohort_view.checked_record(league, player)
  return cohort_view.position(league, player) and order.checked_record(league, player) or nil
end

function cohort_view.rank(league, player, record)
  local rows = rows_of(league)
  if player then return (cohorts.standing(league, rows, cohorts.place(rows, player))) end
  local rank, ahead = order.rank(league, nil, record), 0
  local in_league = order.first_with_rank and (order.first_with_rank(league, rank) or math.huge) or rank - 1
  while rows[ahead + 1] and order.position(league, rows[ahead + 1].player) < in_league do ahead = ahead + 1 end
  return (TIES == 'dense' and ahead > 0 and cohorts.standing(league, rows, ahead) or ahead) + 1
end

cohort_view.first_with_rank = TIES == 'dense' and function(league, rank)
  for at = 1, #rows_of(league) do
    if not cohorts.is_tied(league, viewed, at) then rank = rank - 1 end
    if rank == 0 then return at - 1 end
  end
end

function cohort_view.rows(league, first, last)
  local rows, untied = {}, {}
  for at = first + 1, math.min(last + 1, #rows_of(league)) do
    local row = viewed[at]
    rows[#rows + 1], rows[#rows + 2] = row.player, row.score
    if at > first + 1 and row.score == viewed[at - 1].score and not cohorts.is_tied(league, viewed, at) then
      untied[#untied + 1] = at - 1
    end
  end
  local rank, ahead = cohorts.standing(league, viewed, first + 1)
  return rows, rank, ahead, untied
end

function cohort_view.runs_between(league, low, high)
  local runs = {}
  for at, row in ipairs(rows_of(league)) do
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
