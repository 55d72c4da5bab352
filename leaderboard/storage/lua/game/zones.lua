-- The promotion and relegation zones of a league or cohort. Neither zone passes the middle of the table.
-- Players who tie across a zone's line all stay where they are.
-- uses: order

-- Takes a line that has `above` players above it, and moves it up or down until it divides no tie.
local function line_in_league(league, above, upward)
  if TIES == 'first' then return above end
  if order.line_outside_ties then return order.line_outside_ties(league, above, upward) end
  local pair = order.slice(SCORES[league], above - 1, above)
  local score = pair[2]
  if tonumber(score) ~= tonumber(pair[4] or '') then return above end
  local better = order.count_better(SCORES[league], score)
  return upward and better or better + redis.call('ZCOUNT', SCORES[league], score, score)
end

-- How many of `size` players go up, and how many go down. `line` is as line_in_league().
local function lengths(league, size, line)
  local up, down = 0, 0
  if league < LEAGUE_COUNT and size > 0 then up = line(league, math.min(PROMOTE, math.ceil(size / 2)), true) end
  if league > 1 and size > 1 then down = size - line(league, size - math.min(PROMOTE, math.floor(size / 2)), false) end
  return up, down
end

-- As lengths(), for a whole league. It also returns the league's size.
local function of(league)
  if league == HALL or not PROMOTE or HAS_COHORTS then return 0, 0 end
  local size = redis.call('ZCARD', SCORES[league])
  local up, down = lengths(league, size, line_in_league)
  return up, down, size
end

-- A map from each player in a league's zones to `going_up` or `going_down`.
local function moves(league, going_up, going_down)
  local found, up, down = {}, of(league)
  for _, player in ipairs(up > 0 and order.players(league, 0, up - 1) or {}) do found[player] = going_up end
  for _, player in ipairs(down > 0 and order.players(league, -down, -1) or {}) do found[player] = going_down end
  return found
end

zones = {lengths = lengths, of = of, moves = moves}
