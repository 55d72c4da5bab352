-- A player's first score of the season gives them the next seat of the league.
-- needs: members clock changed_cohorts
-- keys: COHORTS[]
-- args: COHORT_SIZE
-- commands: HINCRBY HGET HSET

-- Returns the number of the cohort.
local function seat(league, player)
  local key = COHORTS[league]
  local seats = redis.call('HINCRBY', key, 'seats', '1')
  if seats == 1 then
    redis.call('HSET', key, 'size', COHORT_SIZE, 'token', text(math.floor(clock() * 1000)) .. league_name(league))
  end
  local cohort = math.ceil(seats / redis.call('HGET', key, 'size'))
  local players = redis.call('HGET', key, '#' .. cohort) or ''
  redis.call('HSET', key, '=' .. player, text(cohort), '#' .. cohort, players .. cmsgpack.pack(player))
  return cohort
end

-- Call it when the player's place in the league has changed.
local function move_in_cohort(league, player, score)
  local cohort = cohort_of(league, player) or score and seat(league, player)
  if not cohort then return end
  note_change(league, cohort, 1)
  local rows = ranked_cohorts[league .. ':' .. cohort]
  local from = rows and place_among(rows, player)
  if from then table.remove(rows, from) end
  if not (rows and score) then return end
  local row, is_before, to = {player = player, score = score}, row_order(league, false), 1
  while rows[to] and is_before(rows[to], row) do to = to + 1 end
  table.insert(rows, to, row)
end

local store_in_league = store

function store(standings, player, old, new, increment)
  store_in_league(standings, player, old, new, increment)
  if standings <= league_count then move_in_cohort(standings, player, score_in(new)) end
end
