-- Which team, league and cohort players belong to, and who moves.
-- uses: text layout leagues? zones? cohorts?

local calls = {}

-- The packed members of the team `request.player`, or false.
function calls.team_members()
  return redis.call('HGET', DETAILS[1], request.player)
end

-- The name of a player's own league or, in a past season, of the league that they played in. False if there is none.
function calls.league_of()
  local league = leagues.in_season(request.player)
  return league and leagues.name(league) or false
end

-- The name of the league that a player plays in this season, and the number of their cohort. False if they have none.
function calls.cohort_of()
  local league = leagues.with_score(request.player)
  local cohort = league and cohorts.of(league, request.player)
  return cohort and {leagues.name(league), cohort} or false
end

-- How many cohorts each league has.
function calls.cohort_counts()
  local counts = {}
  for league = 1, LEAGUE_COUNT do counts[league] = cohorts.count(league) end
  return counts
end

-- A guest may be in a zone, but only their own league can move them. promotion.lua describes STAYED.
local function is_guest(league, player)
  local packed = not IS_CURRENT_SEASON and redis.call('HGET', STAYED, player)
  if packed and cmsgpack.unpack(packed)[SEASON_END .. '/' .. leagues.name(league)] then return true end
  local is_unsettled = IS_CURRENT_SEASON
    or redis.call('HGET', MOVES, 'due') == SEASON_END and redis.call('HEXISTS', MOVES, league) == 1
  return is_unsettled and (leagues.own(player) or league) ~= league
end

-- One step of listing the moves of the league `request.set`, as {player, 1 or -1, cohort or false}.
function calls.moves()
  local league, done, found = request.set, tonumber(request.cursor), {}
  local function list(moves, cohort)
    for player, step in pairs(moves) do
      if redis.call('ZSCORE', SCORES[league], player) and (cohort or not is_guest(league, player)) then
        found[#found + 1] = {player, step, cohort}
      end
    end
  end
  local total = cohorts and cohorts.count(league) or 0
  for cohort = done + 1, math.min(done + request.count, total) do list(cohorts.moves(league, cohort), cohort) end
  local recorded = MOVED and redis.call('HGET', MOVED, leagues.name(league))
  list(recorded and cmsgpack.unpack(recorded) or zones.moves(league, 1, -1), false)
  return {moves = found, cursor = done + request.count < total and text(done + request.count) or '0'}
end

layout()
return cmsgpack.pack(calls[CALL]())
