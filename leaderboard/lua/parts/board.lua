-- What every script is told about its board. layout.py builds these keys and arguments.
--
-- Redis makes every function anew on each call, which is a third of the cost of a single write. That is why the
-- parts define a function only where the rules can need it, and gather such functions in the tables `index` and `game`.

local call, format = redis.call, string.format
local RULES, DEADLINE, WRITERS, OLD_WRITERS, BANS = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local board, request = cmsgpack.unpack(ARGV[2]), cmsgpack.unpack(ARGV[3])

-- A sheet is one sorted set. A board has one; a game has its leagues, lowest first, then its hall.
local sheets, season, ties, desc = board.sheets, board.season, board.ties, not board.asc
local hall = board.game and sheets[#sheets]
local leagues = hall and #sheets - 1 or 1
-- The sheet that the caller named, or nil for a whole game.
local named = sheets[board.named or 1]
-- Keys that only some scripts need follow KEYS[extra].
local extra, stored_deadline = 5, nil

for i = 1, #sheets do
  local sheet = sheets[i]
  sheet.set, extra = KEYS[extra + 1], extra + 1
  if ties then sheet.index, sheet.notes, extra = KEYS[extra + 1], KEYS[extra + 2], extra + 2 end
end
if ties then board.REBUILDING, extra = KEYS[extra + 1], extra + 1 end
if season then board.SEASONS, extra = KEYS[extra + 1], extra + 1 end
if hall then board.MEMBERS, board.MOVES, extra = KEYS[extra + 1], KEYS[extra + 2], extra + 2 end

-- errors.py turns each code into a sentence.
local function refuse(code)
  error({err = 'RANKTOP ' .. code})
end

local function clock()
  local time = call('TIME')
  return time[1] * 1000 + time[2] / 1000
end

-- The client chose the keys from the rules and the season that it knew.
local function check_layout()
  local stored = call('MGET', RULES, DEADLINE)
  if (stored[1] or '') ~= ARGV[1] then refuse('STALE') end
  stored_deadline = stored[2] and tonumber(stored[2])
  if season and season.from then
    local now = clock()
    if now < season.from or now >= season.till then refuse('STALE') end
  end
end

-- Lua's own conversion keeps only 14 digits.
local function text(number)
  if number % 1 == 0 and number < 1e18 and number > -1e18 then return format('%d', number) end
  local short = format('%.15g', number)
  return tonumber(short) == number and short or format('%.17g', number)
end

local function score_of(sheet, player)
  local score = call('ZSCORE', sheet.set, player)
  return score and tonumber(score) or nil
end
