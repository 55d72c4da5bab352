#!lua flags=allow-oom
-- Removes, bans, unbans or reassigns one player in one season. Returns whether anything changed.
-- Extra key: the scores of banned players, as player -> {sheet number -> {score, stamp}}.
--use board ties leagues numbers sheets once scoring

local PARKED, player, action = KEYS[extra + 1], request.player, request.action

-- Moves the player's league scores to `changed` (false for none), and the hall with them.
local function restate(changed, stamps)
  local old, hall_old, hall_new, any = {}, nil, nil, false
  for sheet in pairs(changed) do old[sheet] = current(sheet, player) end
  if hall then hall_old, hall_new = hall_scores(player, changed) end
  for i, sheet in ipairs(sheets) do
    local from, to = old[sheet], changed[sheet] or nil
    if sheet == hall then from, to = hall_old, hall_new end
    announce(action, sheet, player, from, to, nil, stamps and stamps[i])
    any = any or from ~= to
  end
  return any
end

local function nowhere()
  local changed = {}
  for i = 1, leagues do changed[sheets[i]] = false end
  return changed
end

local actions = {}

function actions.remove()
  if hall and named then
    if named == hall then refuse('HALL') end
    local parked = call('HGET', PARKED, player)
    local scores, stamps = cmsgpack.unpack(parked or cmsgpack.pack({}))
    if not scores[board.named] then return restate({[named] = false}) end
    scores[board.named] = false
    call('HSET', PARKED, player, cmsgpack.pack(scores, stamps))
    return true
  end
  local changed = restate(nowhere())
  if hall and (board.live or not season) then call('HDEL', board.MEMBERS, player) end
  return call('HDEL', PARKED, player) == 1 or changed
end

function actions.ban()
  local scores, stamps, expires = {}, {}, nil
  for i, sheet in ipairs(sheets) do
    scores[i] = current(sheet, player) or false
    stamps[i] = ties == 'first' and call('HGET', sheet.notes, '=' .. player)
    if scores[i] then expires = deadline_of(sheet) end
  end
  local held = restate(nowhere())
  if held then
    call('HSET', PARKED, player, cmsgpack.pack(scores, stamps))
    expire(PARKED, expires)
  end
  local barred = call('SADD', BANS, player) == 1
  if barred and not held then
    for _, sheet in ipairs(sheets) do publish(sheet, action, ',"player":' .. cjson.encode(player)) end
  end
  return barred or held
end

function actions.unban()
  local parked = call('HGET', PARKED, player)
  if parked then
    local changed, scores, stamps = {}, cmsgpack.unpack(parked)
    for i = 1, leagues do changed[sheets[i]] = scores[i] or nil end
    restate(changed, stamps)
    if board.cap and (board.live or not season) then trim(named, announce) end
    call('HDEL', PARKED, player)
  end
  -- Past seasons are restored first, so an unban that is cut short leaves the ban standing.
  local freed = (board.live or not season) and call('SREM', BANS, player) == 1
  if freed and not parked then
    for _, sheet in ipairs(sheets) do publish(sheet, action, ',"player":' .. cjson.encode(player)) end
  end
  return freed
end

function actions.assign()
  local sheet = destination(player, request.league)
  call('HSET', board.MEMBERS, player, sheet.league)
  publish(sheet, action, ',"player":' .. cjson.encode(player))
  return true
end

return once(actions[action])
