-- What a submitted score does. plan() reads and may refuse; carry_out() writes and cannot.

-- A batch plans all its rows before it stores any, so later rows read earlier ones from here.
local planned

local function current(sheet, player)
  return planned and planned[sheet][player] or checked_score(open(sheet), player)
end

-- The hall's score for a player, now and once `changed` maps sheets to new scores (false for none).
local hall_scores = hall and function(player, changed)
  local total
  for i = 1, leagues do
    local sheet = sheets[i]
    local score = changed[sheet]
    if score == nil then score = current(sheet, player) end
    if score and sheet.weight then
      score = sum(rounded(score * sheet.weight, math.abs(score * sheet.weight)), 0)
    end
    if score and total then
      total = board.game == 'sum' and sum(total, score) or (desc and math.max or math.min)(total, score)
    else
      total = score or total
    end
  end
  return current(hall, player), total
end

-- The sheet that takes a player's score, and whether the player is new to the game.
local function destination(player, league)
  if season and not board.live then refuse('PAST_SEASON') end
  if league and not (hall and game.league_named(league)) then refuse('NO_LEAGUE') end
  if not hall then return named end
  if named == hall then refuse('HALL') end
  local own = game.league_of(player)
  return league and game.league_named(league) or named or own or sheets[1], not own
end

local function plan(player, amount, mode, only_existing, league)
  local sheet, newcomer = destination(player, league)
  local old, new, by = current(sheet, player), amount, nil
  mode = mode or board.mode
  if only_existing and not old then return {sheet = sheet, skipped = true} end
  if not mode or mode == 'add' then
    new = sum(old or 0, amount)
    by = (old or 0) + amount == new and amount or nil
  elseif mode == 'best' and old then
    new = (desc and math.max or math.min)(old, amount)
  end
  local change = {sheet = sheet, old = old, new = new, by = by}
  if hall then
    change.newcomer, change.hall_old, change.hall_new = newcomer, hall_scores(player, {[sheet] = new})
  end
  return change
end

-- Drops the last player of a board that has outgrown its cap, and returns who that was.
local trim = board.cap and function(sheet, write)
  if call('ZCARD', sheet.set) <= board.cap then return end
  local last = ties == 'first' and string.sub(call('ZRANGE', sheet.index, -1, -1)[1], index.STAMP + 1)
    or slice(sheet.set, -1, -1)[1]
  write('remove', sheet, last, score_of(sheet, last))
  return last
end

-- `write` is announce(), or something that takes the same arguments. Returns the ranks after and before.
local function carry_out(player, change, write)
  local sheet = change.sheet
  local rank, before = write('score', sheet, player, change.old, change.new, change.by)
  if hall then
    if change.newcomer then call('HSET', board.MEMBERS, player, sheet.league) end
    write('score', hall, player, change.hall_old, change.hall_new)
  end
  if board.cap and trim(sheet, write) == player then rank = nil end
  return rank, before
end
