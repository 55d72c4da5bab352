-- The ranks in results and events are those within the player's cohort.
-- needs: leagues
-- By league and number, the rows of the cohorts that this call has ranked. The `changes` part keeps them in order.
local ranked_cohorts = {}

local function cohort_rows(league, cohort)
  local key = league .. ':' .. cohort
  ranked_cohorts[key] = ranked_cohorts[key] or sorted_rows(league, cohort_players(league, cohort), false)
  return ranked_cohorts[key]
end

local rank_in_set = rank_of

-- A player whom another program has added is alone until their next score.
function rank_of(standings, player, record)
  if standings > league_count then return rank_in_set(standings, player, record) end
  local cohort = cohort_of(standings, player)
  local rows = cohort and cohort_rows(standings, cohort) or {}
  return (standing_among(standings, rows, place_among(rows, player) or 1))
end
