-- What screens show, each from one instant.
-- uses: clock layout order rows shown leagues? zones? cohorts? cohort_view?

local calls, player = {}, request.player

-- On a frozen board: the number of players with held scores, and the count for the player and each row of `windows`.
-- A round that has only held scores is listed too, so that a mistyped name can be noticed.
local function waiting_in(windows)
  if not WAITING then return nil end
  local counts, rows_field = {}, 5
  local function look_up(each) counts[each] = tonumber(redis.call('HGET', WAITING[SHOWN], each)) end
  if player then look_up(player) end
  for _, window in ipairs(windows) do
    for i = 1, #window[rows_field], 2 do look_up(window[rows_field][i]) end
  end
  local rounds = ROUNDS and (redis.call('GET', HELD_ROUNDS[SHOWN]) or redis.call('HGET', ROUNDS[SHOWN], ''))
  rounds = rounds and cmsgpack.unpack(rounds) or nil
  return {players = redis.call('HLEN', WAITING[SHOWN]), counts = counts, rounds = rounds}
end

-- How many players go up, and how many go down. Where the moves were recorded, the fourth value has each player's.
local function moves()
  local packed = MOVED and redis.call('HGET', MOVED, leagues.name(SHOWN))
  local recorded = cohort_view and cohorts.moves(SHOWN, NAMED_COHORT) or packed and cmsgpack.unpack(packed)
  if not recorded and zones then return zones.of(SHOWN) end
  -- Some players may have left the set since their moves were recorded.
  local remaining, counts = {}, {[1] = 0, [-1] = 0}
  for each, step in pairs(recorded or {}) do
    if redis.call('ZSCORE', SCORES[SHOWN], each) then remaining[each], counts[step] = step, counts[step] + 1 end
  end
  return counts[1], counts[-1], nil, recorded and remaining
end

function calls.snapshot(size)
  local promoted, relegated, _, movers = moves()
  local window = rows.window(SHOWN, size, math.max(0, math.min(request.first, size - request.count)), request.count)
  local around = player and rows.around(SHOWN, size, player, request.reach, true) or rows.window(SHOWN, size, 0, 0)
  local home = player and leagues and leagues.with_score(player)
  return {
    size = size,
    exists = redis.call('EXISTS', RULES, DEADLINE, BANS, SCORES[SHOWN]) > 0,
    now = clock(),
    ttl = shown.time_to_live(),
    leader = rows.window(SHOWN, size, 0, 1),
    rows = window,
    around = around,
    waiting = waiting_in({window, around}),
    promoted = promoted,
    relegated = relegated,
    moves = movers or false,
    home = home and leagues.name(home) or false,
    cohorts = cohorts and {count = cohorts.count(SHOWN), home = home and cohorts.of(home, player)},
    banned = player and redis.call('SISMEMBER', BANS, player) == 1 or false,
    updates = shown.updates(),
  }
end

-- The row of each of `request.players` with its neighbours, and how many of their scores a freeze holds.
function calls.neighbourhoods(size)
  local windows = {}
  for i, each in ipairs(request.players) do windows[i] = rows.around(SHOWN, size, each, request.reach, true) end
  return {windows = windows, waiting = waiting_in(windows)}
end

-- A board's key figures, and a sample of about `request.sample` scores, of the same players from call to call.
function calls.probe(size)
  local exists = size > 0 or redis.call('EXISTS', RULES, BANS) > 0
  local leader = size > 0 and rows.standings.rows(SHOWN, 0, 0) or {}
  local middle = order.slice(SCORES[SHOWN], math.floor(size / 2), math.floor(size / 2))
  local sample = request.sample > 0 and select(2, shown.scan('0', '*', request.sample)) or {}
  return {exists, size, shown.time_to_live(), clock(), shown.updates(), leader, middle, sample}
end

layout()
return cmsgpack.pack(calls[CALL](rows.standings.checked_size(SHOWN)))
