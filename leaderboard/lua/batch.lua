#!lua
-- Applies one step of a batch: all of its rows or none, and one event for each sheet that changed.
-- Returns {rows of the batch done, rows of them skipped}. Extra keys: the two generations of ids.
--use board ties leagues numbers sheets once scoring quietly

local players, amounts = request.players, request.amounts
local mode = request.mode or board.mode or 'add'

-- The set's two ends show that no sum can overflow, which is far cheaper than reading each old score.
local function has_room(sheet)
  for _, position in ipairs({0, -1}) do
    local score = slice(sheet.set, position, position)[2]
    if math.abs(tonumber(score or 0)) + request.reach >= MAX / 2 then return false end
  end
  return true
end

local function add_directly(sheet)
  local set = sheet.set
  for i = 1, #players do
    local total = tonumber(call('ZINCRBY', set, amounts[i], players[i]))
    if total % 1 ~= 0 then
      local amount = tonumber(amounts[i])
      local exact = rounded(total, math.max(math.abs(total - amount), math.abs(amount)))
      if exact ~= total then call('ZADD', set, text(exact), players[i]) end
    end
  end
  sheet.changes = #players
end

local function set_directly(sheet)
  local command = {'ZADD', sheet.set, 'CH', mode == 'best' and (desc and 'GT' or 'LT') or 'CH'}
  for i = 1, #players do command[2 * i + 3], command[2 * i + 4] = amounts[i], players[i] end
  sheet.changes = call(unpack(command))
end

local function plan_row(i)
  return plan(players[i], tonumber(amounts[i]), mode, request.only_existing, request.league)
end

local function apply_by_plan()
  local changes, skipped = {}, 0
  local banned = call('SMISMEMBER', BANS, unpack(players))
  planned = {}
  for _, sheet in ipairs(sheets) do planned[sheet] = {} end
  for i, player in ipairs(players) do
    if banned[i] == 0 then
      local change = plan_row(i)
      changes[i], planned[change.sheet][player] = change, change.new
      if hall and not change.skipped then planned[hall][player] = change.hall_new end
    end
  end
  planned = nil

  for i, player in ipairs(players) do
    local change = changes[i]
    if change and board.cap then
      -- An earlier row may have pushed this player off the board.
      local ok, replanned = pcall(plan_row, i)
      change = ok and replanned
    end
    if not change or change.skipped then
      skipped = skipped + 1
    else
      carry_out(player, change, request.singly and announce or store_quietly)
    end
  end
  return skipped
end

local function apply()
  local special = ties or hall or board.cap or request.only_existing or request.singly
  if special or call('EXISTS', BANS) == 1 then return apply_by_plan() end
  local sheet = open(destination(nil, request.league))
  if mode ~= 'add' then
    set_directly(sheet)
  elseif request.reach > 0 and has_room(sheet) then
    add_directly(sheet)
  else
    return apply_by_plan()
  end
  return 0
end

return once(function()
  local id, done, skipped = request.id, request.done, request.skipped
  if id then
    local earlier = recall(extra + 1, id)
    local progress = earlier and cmsgpack.unpack(earlier) or {0, 0, request.total}
    if progress[3] ~= request.total then refuse('OTHER_BATCH') end
    if progress[1] ~= done then return progress end
  end
  done, skipped = done + request.rows, skipped + apply()
  for _, sheet in ipairs(request.singly and {} or sheets) do
    if (sheet.changes or 0) > 0 then publish(sheet, 'batch', ',"count":' .. text(sheet.changes)) end
  end
  if id then remember(extra + 1, id, cmsgpack.pack({done, skipped, request.total})) end
  return {done, skipped}
end)
