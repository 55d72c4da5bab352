-- Changes what `request.player` has in one season, other than by a score.
-- uses: write order expiry events broadcasts sets scores bans accounts forms leagues? membership? freeze? moments?
-- uses: log? head_to_head?

local calls, player = {}, request.player

local function remove_from_league(league)
  local kept, stamps = bans.load(1, player)
  if not kept[league] then return accounts.replace('remove', player, {[league] = false}) end
  kept[league] = false
  bans.save(1, player, kept, stamps)
  return true
end

-- The player leaves the later rolling windows too, so as not to come back at the next turn.
local function remove_everywhere()
  if WINDOWS and not IS_CURRENT_SEASON then error({err = 'RANKTOP OVERLAPS'}) end
  local later = {}
  for set = 2, WINDOW_COUNT do
    sets.open(set)
    later[set - 1] = {set = set, player = player, old = order.checked_record(set, player)}
  end
  local removed = accounts.clear('remove', player)
  removed = bans.forget(1, player) or removed
  sets.apply('remove', later)
  for set = 2, WINDOW_COUNT do bans.forget(set, player) end
  if leagues and IS_CURRENT_SEASON then membership.forget(player) end
  -- The held scores stay secret in the history until the freeze ends.
  for set = 1, freeze and WINDOW_COUNT or 0 do
    local hold = freeze.get(set, player)
    if hold and hold.record then
      hold.record, hold.stamp, hold.before, hold.count, removed = false, false, false, 0, true
      freeze.put(set, player, hold)
    end
  end
  return removed
end

-- Returns whether there was a score. A removal is logged, so that a replay starts again from there.
function calls.remove()
  if NAMED_COHORT then error({err = 'RANKTOP COHORT'}) end
  if leagues and NAMED_LEAGUE == HALL then error({err = 'RANKTOP HALL'}) end
  local first, last = NAMED_LEAGUE or 1, NAMED_LEAGUE or LAST_PLAYED
  for set = first, log and last or 0 do sets.open(set) end
  local removed = NAMED_LEAGUE and remove_from_league(NAMED_LEAGUE) or not NAMED_LEAGUE and remove_everywhere()
  for set = first, removed and log and last or 0 do
    if first == last or redis.call('HEXISTS', LATEST[set], player) == 1 then
      log.add(set, moments.next(set), player, 0, false, 'remove')
    end
  end
  return removed
end

-- Takes the player out of the sets, with their records and index entries. Unlike a removal, it is not logged.
function calls.erase()
  return accounts.clear('remove', player)
end

-- A ban changes who is waiting, even if the player has only held scores. A reveal watches the count of updates.
local function count_update_if_frozen()
  if freeze then redis.call('HINCRBY', WRITERS, '#', '1') end
end

-- Bans the player, and puts their scores aside. Returns whether anything changed.
function calls.ban()
  broadcasts.check()
  -- Another program may have given a score to a player who was banned already. What the first ban put aside stays.
  local kept, stamps = bans.load(1, player)
  local deadline
  for set = 1, SET_COUNT do
    sets.open(set)
    local record = order.checked_record(set, player)
    if record then deadline = expiry.of(set) end
    if record and not kept[set] then kept[set], stamps[set] = bans.kept(set, record), accounts.stamp(set, player) end
  end
  local had_scores = accounts.clear('ban', player)
  if had_scores then
    bans.save(1, player, kept, stamps)
    expiry.apply(BANNED_SCORES[1], deadline)
  end
  count_update_if_frozen()
  local is_new = redis.call('SADD', BANS, player) == 1
  if is_new and not had_scores then broadcasts.publish('ban', ',"player":' .. cjson.encode(player)) end
  return is_new or had_scores
end

-- Brings the player's scores back. The ban itself stays unless `request.lifts`. Returns whether it was lifted.
function calls.unban()
  broadcasts.check()
  local kept, stamps = bans.load(1, player)
  local restored = {}
  for set = 1, #kept do restored[set] = forms.from_kept(kept[set]) end
  if #kept > 0 then
    accounts.replace('unban', player, restored, stamps)
    if CAP and not IS_OVER then sets.drop_excess(1, CAP) end
    bans.forget(1, player)
  end
  count_update_if_frozen()
  local lifted = request.lifts and redis.call('SREM', BANS, player) == 1 or false
  if lifted and #kept == 0 then broadcasts.publish('unban', ',"player":' .. cjson.encode(player)) end
  return lifted
end

-- Makes `request.league` the player's own.
function calls.assign()
  local league = scores.route(player, request.league)
  leagues.check_channels(league)
  membership.set(player, league)
  events.publish(league, 'assign', ',"player":' .. cjson.encode(player))
  return true
end

return write(function()
  local reply = calls[CALL]()
  if head_to_head and sets.changed[1] then head_to_head.unrank() end
  return reply
end)
