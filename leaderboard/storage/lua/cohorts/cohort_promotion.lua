-- Notes the moves of each cohort that a write has changed. pending_moves.lua describes them.
-- uses: expiry leagues zones cohorts seating pending_moves

-- A map from each player of this league in the cohort's zones to 1 or -1.
local function moves_in(league, cohort)
  local rows, moves, players = seating.rows(league, cohort), {}, {}
  local up, down = zones.lengths(league, #rows, function(_, above, upward)
    while cohorts.is_tied(league, rows, above + 1) do above = above + (upward and -1 or 1) end
    return above
  end)
  for at = 1, up do players[at] = rows[at].player end
  for at = 1, down do players[up + at] = rows[#rows + 1 - at].player end
  for at, own in ipairs(players[1] and redis.call('HMGET', MEMBERS, unpack(players)) or {}) do
    if not own or own == leagues.name(league) then moves[players[at]] = at <= up and 1 or -1 end
  end
  return moves
end

local function note_moves(league, cohort, token)
  local moves, fields = PROMOTE and moves_in(league, cohort) or {}, {}
  for player in pairs(cohorts.moves(league, cohort)) do
    local packed = not moves[player] and redis.call('HGET', PENDING, '=' .. player)
    if packed and select(2, cmsgpack.unpack(packed)) == token then redis.call('HDEL', PENDING, '=' .. player) end
  end
  for player, step in pairs(moves) do
    fields[#fields + 1] = '=' .. player
    fields[#fields + 1] = cmsgpack.pack(tonumber(SEASON_END), token, leagues.name(league + step))
  end
  if fields[1] then
    redis.call('HSET', PENDING, unpack(fields))
    redis.call('HSET', COHORTS[league], '>' .. cohort, cmsgpack.pack(moves))
  else
    redis.call('HDEL', COHORTS[league], '>' .. cohort)
  end
end

local function close(changed)
  local latest, sweep = unpack(redis.call('HMGET', PENDING, 'season', 'sweep'))
  if IS_CURRENT_SEASON then
    if latest ~= SEASON_END then redis.call('HSET', PENDING, 'season', SEASON_END) end
    if latest ~= SEASON_END or sweep then pending_moves.sweep(latest == SEASON_END and sweep or '=0') end
  elseif not (request.continues and latest == SEASON_END) then
    -- The rest of a batch that began in a season counts towards its moves, unless a write has gone to a later season.
    return
  end
  for league, counts in pairs(seating.changed) do
    local token = redis.call('HGET', COHORTS[league], 'token')
    for cohort in pairs(counts) do note_moves(league, cohort, token) end
  end
  -- Scores that expire before the season ends move nobody.
  for league in pairs(changed) do
    local token = league ~= HALL and redis.call('HGET', COHORTS[league], 'token')
    if token and (expiry.of(league) or math.huge) < tonumber(SEASON_END) then
      redis.call('HDEL', PENDING, '#' .. token)
    elseif token and PROMOTE then
      redis.call('HSET', PENDING, '#' .. token, '')
    end
  end
end

-- How many of a step's rows may go together, since the step ranks each cohort that it changes. Nil for all of them.
local function most_rows(players)
  local met, room = {}, COHORT_ROWS_IN_A_STEP
  for row = 1, PROMOTE and #players or 0 do
    local league = leagues.named(request.league) or NAMED_LEAGUE or leagues.own(players[row]) or 1
    local key = league .. ':' .. (cohorts.of(league, players[row]) or 'newest')
    if not met[key] then met[key], room = true, room - COHORT_SIZE end
    if room <= 0 then return row end
  end
end

cohort_promotion = {close = close, most_rows = most_rows}
