-- Puts the staged standings in the place of the board's own, with `request.rules` if there are any.
-- Returns the new size, and the banned players who were in the staged standings.
-- uses: write order expiry events sets contents staging rules bans accounts past_moves? head_to_head?

local twin = staging.twin

-- Puts a banned player's staged scores aside. They replace the scores put aside before, unless `request.merges`.
-- Returns whether the player had any staged score.
local function put_aside(player)
  local kept, stamps = bans.load(1, player)
  local is_staged = false
  for _, set in ipairs(staging.replaced) do
    local record = order.record(twin(set), player)
    if not (request.merges and kept[set]) then
      kept[set], stamps[set] = bans.kept(twin(set), record), record and accounts.stamp(twin(set), player)
    end
    sets.apply('ban', {{set = twin(set), player = player, old = record}})
    is_staged = is_staged or record
  end
  bans.save(1, player, kept, stamps)
  return is_staged
end

-- A player who has a league by now keeps it. The smaller hash goes into the larger.
local function admit_newcomers()
  if redis.call('HLEN', NEWCOMERS) <= redis.call('HLEN', MEMBERS) then
    local fields = redis.call('HGETALL', NEWCOMERS)
    for i = 1, #fields, 2 do redis.call('HSETNX', MEMBERS, fields[i], fields[i + 1]) end
    return redis.call('UNLINK', NEWCOMERS)
  end
  local fields = redis.call('HGETALL', MEMBERS)
  for i = 1, #fields, 2 do redis.call('HSET', NEWCOMERS, fields[i], fields[i + 1]) end
  redis.call('RENAME', NEWCOMERS, MEMBERS)
  redis.call('PERSIST', MEMBERS)
end

return write(function()
  rules.check_channels()
  if not IS_KEPT or request.decides_moves and not IS_CURRENT_SEASON then error({err = 'RANKTOP SEASON_ENDED'}) end
  staging.check()
  sets.is_quiet = true
  for _, set in ipairs(staging.replaced) do
    if past_moves then past_moves.record(set) end
    sets.touch(set)
  end

  -- Bans are read only now, so that a ban made while the standings were staged holds too.
  local banned = {}
  for _, player in ipairs(redis.call('SMEMBERS', BANS)) do
    if put_aside(player) then banned[#banned + 1] = player end
  end
  expiry.apply(BANNED_SCORES[1], expiry.of(SHOWN))
  repeat until not (CAP and sets.drop_excess(twin(1), CAP))

  for _, set in ipairs(staging.replaced) do
    contents.move(twin(set), set)
    expiry.apply(SCORES[set], expiry.of(set))
    sets.changed[set], sets.changed[twin(set)] = redis.call('ZCARD', SCORES[set]), nil
    events.publish(set, 'batch', ',"count":' .. sets.changed[set])
  end
  if head_to_head and banned[1] then head_to_head.unrank() end
  if HALL then admit_newcomers() end
  if request.forgets_ids then redis.call('UNLINK', IDS, OLD_IDS) end
  if request.rules then rules.store() end
  return {size = sets.changed[SHOWN], banned = banned}
end)
