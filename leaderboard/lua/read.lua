#!lua flags=no-writes
-- Answers one question, {name, arguments...}, from one instant of the board.
--use board ties rows leagues

check_layout()
local sheet, questions = named or hall, {}

-- A whole game answers for a player from that player's league.
local function turn_to(player)
  if not named then sheet = game.sheet_of(player) or sheets[1] end
  return checked_size(sheet)
end

local function time_to_live()
  local left = call('PTTL', sheet.set)
  if left == -2 and stored_deadline then return call('PTTL', DEADLINE) end
  return left
end

function questions.page(first, count)
  local size = checked_size(sheet)
  return {size, window(sheet, size, first, count)}
end

function questions.around(player, n, fill)
  local size = turn_to(player)
  return {size, window_around(sheet, size, player, n, fill)}
end

function questions.score(player)
  if not named then sheet = game.sheet_of(player) or sheets[1] end
  return score_of(sheet, player) or false
end

function questions.size()
  return call('ZCARD', sheet.set)
end

function questions.ttl()
  call('ZCARD', sheet.set)
  return time_to_live()
end

function questions.between(low, high, skip, count)
  local size = checked_size(sheet)
  local inside = call('ZCOUNT', sheet.set, text(low), text(high))
  local first = count_better(sheet.set, desc and high or low) + skip
  return {size, window(sheet, size, first, math.min(count, inside - skip))}
end

function questions.random(fraction)
  local size = checked_size(sheet)
  return {size, window(sheet, size, math.floor(fraction * size), 1)}
end

function questions.rank_for(score)
  if checked_size(sheet) == 0 then return 1 end
  if ties ~= 'first' then return rank_of(sheet, nil, score) end
  return count_better(sheet.set, score) + call('ZCOUNT', sheet.set, text(score), text(score)) + 1
end

function questions.position_of_rank(rank)
  local size = checked_size(sheet)
  if ties ~= 'dense' then return math.min(rank, size + 1) end
  local score = slice(sheet.index, rank - 1, rank - 1)[2]
  return (score and count_better(sheet.set, tonumber(score)) or size) + 1
end

function questions.players(players)
  checked_size(sheet)
  for i, player in ipairs(players) do
    local score = checked_score(sheet, player)
    players[i] = score and {score, rank_of(sheet, player, score)} or false
  end
  return players
end

-- {cursor, {player, score, ...}, stamps}
function questions.scan(cursor, pattern, stamped)
  if stamped then checked_size(sheet) end
  local found, stamps = call('ZSCAN', sheet.set, cursor, 'MATCH', pattern, 'COUNT', 1000), {}
  if stamped and ties == 'first' then
    for i = 1, #found[2], 2 do
      stamps[#stamps + 1] = call('HGET', sheet.notes, '=' .. found[2][i]) or index.out_of_step()
    end
  end
  return {found[1], found[2], stamps}
end

function questions.league(player)
  if not hall then refuse('NOT_A_GAME') end
  local found = (season and not board.live and game.sheet_of or game.league_of)(player)
  return found and found.league or false
end

function questions.seasons()
  if not season then return {} end
  return call('ZREVRANGEBYSCORE', board.SEASONS, '+inf', season.forget and '(' .. text(season.forget) or '-inf')
end

function questions.snapshot(first, count, player, n)
  local size = checked_size(sheet)
  local up, down, home = 0, 0, nil
  if hall then
    up, down = game.zones(sheet)
    home = player and game.sheet_of(player)
  end
  return {
    size = size,
    exists = call('EXISTS', RULES, DEADLINE, BANS, sheet.set) > 0,
    now = clock(),
    ttl = time_to_live(),
    leader = window(sheet, size, 0, 1),
    rows = window(sheet, size, math.max(0, math.min(first, size - count)), count),
    around = player and window_around(sheet, size, player, n, true) or window(sheet, size, 0, 0),
    zones = {up, down},
    home = home and home.league or false,
    banned = player and call('SISMEMBER', BANS, player) == 1 or false,
    updates = tonumber(call('HGET', WRITERS, sheet.counter or '#') or 0),
  }
end

return cmsgpack.pack(questions[request[1]](unpack(request, 2, 5)))
