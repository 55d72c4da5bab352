-- The moves of a cohort are applied to one player at a time, so that no call has to go through all the cohorts.
--
-- Each write notes in PENDING, under '=' and the id, where each player in its cohort's zones would go if the season
-- ended then: the season's end, the token of the league's cohorts, and the new league's name. The move is due from that
-- end on, provided that PENDING also has '#' and the token. So a whole league's moves can be called off at once.
-- Under 'season' it has the end of the latest season that took a write, and under 'sweep' how far sweep() has come.

-- Returns the name of the league that the player has moved to, if any, and whether a noted move is due.
local function due(player)
  local packed = redis.call('HGET', PENDING, '=' .. player)
  if not packed then return nil end
  local season_end, token, name = cmsgpack.unpack(packed)
  if season_end > SEASON_START then return nil end
  return redis.call('HEXISTS', PENDING, '#' .. token) == 1 and name, true
end

-- Call this before anything can note another move for the player.
local function settle(player)
  local name, is_due = due(player)
  if name then redis.call('HSET', MEMBERS, player, name) end
  if is_due then redis.call('HDEL', PENDING, '=' .. player) end
end

-- One step of clearing out earlier seasons. A first scan settles the due moves of players who have not come back.
-- No move then needs the earlier tokens, and a second scan removes those. `progress` is '=' or '#', and a cursor.
local function sweep(progress)
  local kind, start, current = string.sub(progress, 1, 1), string.sub(progress, 2), {}
  local cursor, fields = unpack(redis.call('HSCAN', PENDING, start, 'MATCH', kind .. '*', 'COUNT', 100))
  for league = 1, kind == '#' and fields[1] and LEAGUE_COUNT or 0 do
    current['#' .. (redis.call('HGET', COHORTS[league], 'token') or '')] = true
  end
  for i = 1, #fields, 2 do
    if kind == '=' then settle(string.sub(fields[i], 2)) end
    if kind == '#' and not current[fields[i]] then redis.call('HDEL', PENDING, fields[i]) end
  end
  if cursor ~= '0' then return redis.call('HSET', PENDING, 'sweep', kind .. cursor) end
  if kind == '=' then return sweep('#0') end
  redis.call('HDEL', PENDING, 'sweep')
end

pending_moves = {due = due, settle = settle, sweep = sweep}
