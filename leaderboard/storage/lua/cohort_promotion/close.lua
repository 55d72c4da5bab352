-- Notes the moves of each cohort that changed. Scores that expire before the season ends move nobody.
-- needs: zone_lengths
-- keys: COHORTS[] MEMBERS PENDING
-- args: PROMOTE SEASON_END
-- constants: IS_CURRENT_SEASON
-- commands: HGET HMGET HSET HDEL
-- A map from each player of this league in the cohort's zones to 1 or -1.
local function moves_in(league, cohort)
  local rows, moves, players = cohort_rows(league, cohort), {}, {}
  local up, down = zone_lengths(league, #rows, function(_, above, upward)
    while is_tied(league, rows, above + 1) do above = above + (upward and -1 or 1) end
    return above
  end)
  for at = 1, up do players[at] = rows[at].player end
  for at = 1, down do players[up + at] = rows[#rows + 1 - at].player end
  for at, own in ipairs(players[1] and redis.call('HMGET', MEMBERS, unpack(players)) or {}) do
    if not own or own == league_name(league) then moves[players[at]] = at <= up and 1 or -1 end
  end
  return moves
end

local function note_cohort_moves(league, cohort, token)
  local moves, fields = tonumber(PROMOTE) and moves_in(league, cohort) or {}, {}
  for player in pairs(cohort_moves(league, cohort)) do
    local packed = not moves[player] and redis.call('HGET', PENDING, '=' .. player)
    if packed and select(2, cmsgpack.unpack(packed)) == token then redis.call('HDEL', PENDING, '=' .. player) end
  end
  for player, step in pairs(moves) do
    fields[#fields + 1] = '=' .. player
    fields[#fields + 1] = cmsgpack.pack(tonumber(SEASON_END), token, league_name(league + step))
  end
  if fields[1] then
    redis.call('HSET', PENDING, unpack(fields))
    redis.call('HSET', COHORTS[league], '>' .. cohort, cmsgpack.pack(moves))
  else
    redis.call('HDEL', COHORTS[league], '>' .. cohort)
  end
end

-- The rest of a batch that began in a season counts towards its moves, unless a write has gone to a later one.
if IS_CURRENT_SEASON then redis.call('HSET', PENDING, 'season', SEASON_END) end
if IS_CURRENT_SEASON or request.continues and redis.call('HGET', PENDING, 'season') == SEASON_END then
  for league, cohorts in pairs(changed_cohorts) do
    local token = redis.call('HGET', COHORTS[league], 'token')
    for cohort in pairs(cohorts) do note_cohort_moves(league, cohort, token) end
  end
  for league in pairs(changes) do
    local token = league ~= hall and redis.call('HGET', COHORTS[league], 'token')
    if token and (deadline_of(league) or math.huge) < tonumber(SEASON_END) then
      redis.call('HDEL', PENDING, '#' .. token)
    elseif token and tonumber(PROMOTE) then
      redis.call('HSET', PENDING, '#' .. token, '')
    end
  end
end
