-- Changes the board's sorted sets, and keeps in step whatever follows from them. A script opens a set before its first
-- change. A change is a table:
--
--   set, player
--   old, new   The player's records, with nil for none. If nothing changes, they are the same value.
--   increment  The amount, where ZINCRBY would give exactly the new score.
--   round      The name of the round that has changed, for the event.
--   arrival    When the score came, in Unix microseconds. Without it, that is now.
--   stamp      Under first-come ties, the stamp that the player is to have. False keeps the present one.
-- uses: text order expiry events leagues? records? rounds? stamps? seating? past_moves? wide_zones? head_to_head?

sets = {
  -- For each changed set, the number of scores that changed.
  changed = {nil},
  -- If this is set, changes get no ranks and no events of their own.
  is_quiet = false,
  open = nil, touch = nil, apply = nil, drop_excess = nil, publish_counts = nil, close = nil,
}

-- A set that loses its last member loses its TTL too, even if the script then adds another.
local has_removed = false

-- The keys that live exactly as long as their set.
local function side_keys(set)
  local found = {}
  for _, keys in pairs({INDEX, INDEX_METADATA, DISTINCT, RECORDS, ROUNDS, DETAILS}) do
    found[#found + 1] = keys[set]
  end
  return found
end

-- May refuse, so call it before the script's first change.
function sets.open(set)
  if expiry.before[set] then return end
  if leagues and set ~= HALL then leagues.check_channels(set) end
  -- Side keys can outlive a set that another program deleted.
  if (INDEX or RECORDS) and order.checked_size(set) == 0 then redis.call('UNLINK', unpack(side_keys(set))) end
  expiry.before[set] = redis.call('PEXPIRETIME', SCORES[set])
end

-- Marks a set as changed, so that close() finishes it. It skips the checks of open().
function sets.touch(set)
  expiry.before[set] = redis.call('PEXPIRETIME', SCORES[set])
  sets.changed[set] = sets.changed[set] or 0
end

-- Returns whether anything changed.
local function store(change)
  local set, player, old, new = change.set, change.player, change.old, change.new
  if stamps and change.stamp and old and new then change.is_restamped = change.stamp ~= stamps.stored(set, player) end
  if old == new and not change.is_restamped then return false end
  if past_moves then past_moves.record(set) end
  local zones_before = wide_zones and wide_zones.before(change, sets.changed[set] or 0)

  local score = order.score_in(new)
  if change.increment then
    redis.call('ZINCRBY', SCORES[set], text(change.increment), player)
  elseif not score then
    redis.call('ZREM', SCORES[set], player)
    has_removed = true
  elseif score ~= order.score_in(old) then
    redis.call('ZADD', SCORES[set], text(score), player)
  end
  if records then records.store(change) end
  if rounds then rounds.store(change) end
  if order.update then order.update(change) end
  if seating then seating.move(set, player, score) end

  if zones_before then wide_zones.after(change, zones_before) end
  sets.changed[set] = (sets.changed[set] or 0) + 1
  return true
end

-- Makes the changes, and publishes an event of the type `kind` for each. Gives each change its `old_rank` and `rank`.
-- All are stored before any is ranked again, so that no result or event shows half of a match.
-- Returns whether anything changed.
function sets.apply(kind, changes)
  local rank_of, has_changed = seating and seating.rank or order.rank, false
  -- A rolling window is ranked only if it has events.
  local ranked = sets.is_quiet and 0 or #changes
  for i = 1, ranked do
    local change = changes[i]
    if change.old and (not WINDOWS or WINDOWS[change.set].event_start) then
      change.old_rank = rank_of(change.set, change.player, change.old)
      change.rank = change.old_rank
    end
  end
  for i = 1, #changes do
    if store(changes[i]) then changes[i].is_stored, has_changed = true, true end
  end
  if head_to_head then head_to_head.store_bystanders(store, sets.changed) end
  for i = 1, has_changed and ranked or 0 do
    local change = changes[i]
    if not WINDOWS or WINDOWS[change.set].event_start then
      change.rank = change.new and rank_of(change.set, change.player, change.new)
      if change.is_stored then events.announce(kind, change) end
    end
  end
  return has_changed
end

-- If the set has more than `most` players, drops the last one and returns that player.
function sets.drop_excess(set, most)
  if redis.call('ZCARD', SCORES[set]) <= most then return nil end
  local last = order.players(set, -1, -1)[1]
  sets.apply('remove', {{set = set, player = last, old = order.record(set, last)}})
  return last
end

-- If the script is quiet, publishes one event for each changed set.
function sets.publish_counts()
  for set, count in pairs(sets.is_quiet and sets.changed or {}) do
    events.publish(set, 'batch', ',"count":' .. count)
  end
end

-- Gives each changed set and its side keys their TTL, and counts the set's updates in WRITERS.
function sets.close()
  for set, count in pairs(sets.changed) do
    local deadline = expiry.of(set)
    if has_removed and deadline or (deadline or -1) ~= math.max(-1, expiry.before[set]) then
      expiry.apply(SCORES[set], deadline)
    end
    if INDEX or RECORDS then
      local keys = side_keys(set)
      if (has_removed or count == 0) and redis.call('EXISTS', SCORES[set]) == 0 then
        redis.call('UNLINK', unpack(keys))
      else
        for i = 1, #keys do expiry.apply(keys[i], deadline) end
      end
    end
    if leagues then
      redis.call('HINCRBY', WRITERS, '#' .. leagues.name(set), count == 1 and '1' or count)
    elseif set == 1 then
      redis.call('HINCRBY', WRITERS, '#', count == 1 and '1' or count)
      -- Another program may have changed the set's TTL, and the board's copy follows it.
      if deadline ~= (expiry.board or expiry.default) then expiry.board = deadline end
    end
  end
end
