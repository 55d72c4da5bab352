-- Restricts a read to one cohort: the one that the caller named, or that of the player whom it is about.
-- needs: standings
-- args: NAMED_COHORT
-- constants: TIES
local viewed_cohort = tonumber(NAMED_COHORT)

local viewed = viewed_cohort and sorted_rows(shown, cohort_players(shown, viewed_cohort), true)

local league_size = checked_size
local checked_in_league = checked_record
local rank_in_league = rank_of
local newcomers_rank_in_league = rank_for_newcomer
local position_of_league_rank = first_position_of_rank
local league_for = shown_for

-- A player whom another program has added is alone until their next score.
function shown_for(player)
  local league = league_for(player)
  local cohort = not viewed and cohort_of(league, player)
  viewed = viewed or sorted_rows(league, cohort and cohort_players(league, cohort) or {player}, true)
  return league
end

function checked_size(league)
  league_size(league)
  return #viewed
end

function checked_record(league, player)
  return place_among(viewed, player) and checked_in_league(league, player)
end

function position_of(_league, player)
  local at = place_among(viewed, player)
  return at and at - 1 or false
end

-- `player` is nil when the league's own rank_for_newcomer() calls this.
function rank_of(league, player, record)
  if not player then return rank_in_league(league, player, record) end
  return (standing_among(league, viewed, place_among(viewed, player)))
end

function rank_for_newcomer(league, score, values)
  local rank = newcomers_rank_in_league(league, score, values)
  local ahead, in_league = 0, position_of_league_rank(league, league_size(league), rank)
  while viewed[ahead + 1] and position_in_league(league, viewed[ahead + 1].player) < in_league do ahead = ahead + 1 end
  return (TIES == 'dense' and ahead > 0 and standing_among(league, viewed, ahead) or ahead) + 1
end

function first_position_of_rank(league, size, rank)
  if TIES ~= 'dense' then return math.min(rank - 1, size) end
  for at = 1, size do
    if not is_tied(league, viewed, at) then rank = rank - 1 end
    if rank == 0 then return at - 1 end
  end
  return size
end
