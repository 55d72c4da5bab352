-- Gives the place of `request.old` in one season to `request.new`. The client merges the two accounts.
--
-- If `request.digest` does not match the present accounts, nothing changes, and the `redo` has the accounts and their
-- digest. An account has a list for each set: the record, its stamp, and the base.
--
-- Otherwise the new id gets `request.records`, `request.stamps` and `request.bases`, which have an item for each set.
-- `request.entries` are logged, each a set, an amount, a score, a mode and details. With `request.rebases`, the merged
-- record becomes the base instead. `request.left` is a league that the new id leaves.
-- uses: text write expiry sets bans accounts forms rounds? leagues? membership? pass_seat? freeze? moments? log?

local old, new = request.old, request.new

-- For each set, the order of the rounds, so that the merged record lists its rounds where they were.
local round_orders = {}

local function account_of(player)
  local account = {}
  for set = 1, SET_COUNT do
    local record, stamp = accounts.record(set, player)
    account[set] = {forms.to_wire(record), stamp, log and redis.call('HGET', BASES[set], player) or false}
    if rounds and type(record) == 'table' then round_orders[set] = record.round_order or rounds.names(set) end
  end
  return account
end

-- The higher of the two accounts' leagues becomes the player's own.
local function hand_over_league()
  for league = 1, pass_seat and LEAGUE_COUNT or 0 do pass_seat(COHORTS[league], old, new) end
  if not IS_CURRENT_SEASON then return end
  local league = math.max(leagues.own(old) or 0, leagues.own(new) or 0)
  if league > 0 then membership.set(new, league) end
  membership.forget(old)
end

-- The entries themselves are left to scrub.lua. Until then, the metadata keeps any `request.follow_up`.
local function hand_over_history(records)
  for set, base in ipairs(request.bases) do
    if base then redis.call('HSET', BASES[set], new, base) end
    redis.call('HDEL', BASES[set], old)
  end
  if request.follow_up and redis.call('HEXISTS', LATEST[1], old) == 1 then
    redis.call('HSET', LOG_METADATA[1], 'follow-up', request.follow_up)
    sets.changed[1] = sets.changed[1] or 0
  end
  log.is_one_write = true
  for _, entry in ipairs(request.entries) do log.add(entry[1], moments.next(entry[1]), new, unpack(entry, 2)) end
  if request.rebases then
    local now = moments.next(1)
    redis.call('HSET', BASES[1], new, cmsgpack.pack(now, now, request.stamps[1], forms.packed(records[1])))
    redis.call('HSET', LOG_METADATA[1], 'begins', text(now), 'revision', '-' .. text(now))
    sets.changed[1] = sets.changed[1] or 0
  end
end

return write(function()
  if freeze and (freeze.get(1, old) or freeze.get(1, new)) then error({err = 'RANKTOP HELD'}) end
  local kept, other = account_of(new), account_of(old)
  local digest = redis.sha1hex(cmsgpack.pack(kept, other))
  if request.digest ~= digest then return {redo = {kept = kept, other = other, digest = digest}} end

  local records, has_scores = {}, false
  for set = 1, SET_COUNT do
    records[set], has_scores = forms.from_wire(request.records[set]) or false, has_scores or other[set][1]
    if type(records[set]) == 'table' then records[set].round_order = round_orders[set] end
  end
  accounts.clear('remove', old)
  if request.left then accounts.replace('remove', new, {[request.left] = false}) end
  if leagues then hand_over_league() end
  if log then hand_over_history(records) end
  if has_scores and bans.has(new) then
    for set = 1, SET_COUNT do records[set] = bans.kept(set, records[set]) end
    bans.save(1, new, records, request.stamps)
    expiry.apply(BANNED_SCORES[1], expiry.of(1))
  elseif has_scores then
    accounts.replace('score', new, records, request.stamps)
  end
  bans.forget(1, old)
  -- The current season is where a game's player hands their league over.
  return IS_CURRENT_SEASON
end)
