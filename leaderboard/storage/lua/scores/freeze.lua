-- What a freeze holds back. A held score is folded and checked as any other, but into a record that is kept aside.
-- HELD has a MessagePack map, called a hold, for each player whose scores were held:
--
--   record  The record that the player would have if nothing were held, packed in its kept form, or false.
--   stamp   The stamp of that record, or false if it is the same as the stamp on the board.
--   before  The player's score on the board, or false.
--   count   How many scores are waiting. WAITING also has each count that is not 0.
--   since   The player's entries in the history are secret from this moment on.
--   from    Entries dated from this time on are secret too, if the freeze took them off the board.
--
-- HELD_ROUNDS is a MessagePack list of the rounds, in the order that they would have if nothing were held.
-- uses: order expiry events forms arrivals stamps? rounds?

freeze = {}

-- By set: the holds that this call has changed, by player, and the lists of rounds that it has read.
local changed_holds, held_rounds = {}, {}

-- The records that this call has held, by their packed form. A swap compares bytes, which unpacking may change.
local held_records = {}

-- Nil if the player has none.
function freeze.get(set, player)
  local changed = changed_holds[set] and changed_holds[set][player]
  local packed = not changed and redis.call('HGET', HELD[set], player)
  return changed or packed and cmsgpack.unpack(packed) or nil
end

-- Only notes the hold, which store() writes at the end of the call.
function freeze.put(set, player, hold)
  changed_holds[set] = changed_holds[set] or {}
  changed_holds[set][player] = hold
end

-- `shown` is the player's record without what is held.
function freeze.true_record(set, player, shown)
  local hold = freeze.get(set, player)
  if hold then return held_records[hold.record] or forms.unpacked(hold.record) end
  return shown
end

function freeze.round_names(set)
  if not held_rounds[set] then
    local packed = redis.call('GET', HELD_ROUNDS[set])
    held_rounds[set] = packed and cmsgpack.unpack(packed) or rounds.names(set)
  end
  return held_rounds[set]
end

-- Once a player has a score waiting, all their further scores wait too, whatever their times.
function freeze.plan(score)
  score.is_held = (score.at or score.moment) >= FROZEN_FROM
  for set = 1, WINDOW_COUNT do score.is_held = score.is_held or freeze.get(set, score.player) ~= nil end
  score.shown = score.is_held and order.record(1, score.player) or nil
end

local function is_level(old, new)
  local place_of = order.key_of or order.score_in
  return old and new and place_of(old) == place_of(new)
end

function freeze.hold(score)
  for _, change in ipairs(score.changes) do
    local set, player = change.set, change.player
    local hold = freeze.get(set, player)
      or {count = 0, since = score.moment, stamp = false, before = order.score_in(change.old) or false}
    if change.stamp or change.stamp == nil and not is_level(change.old, change.new) then
      hold.stamp = arrivals.stamp_after(change, hold.stamp or stamps and stamps.stored(set, player)) or false
    end
    hold.record, hold.count = forms.packed(change.new), hold.count + 1
    held_records[hold.record] = change.new
    freeze.put(set, player, hold)
    local names = rounds and freeze.round_names(set)
    if change.round and not rounds.places_in(names)[change.round] then rounds.list(names, change.round) end
  end
end

-- Stores the changed holds, which expire with their sets. The event names a player only if just one hold changed.
function freeze.store(changed)
  for set, holds in pairs(changed_holds) do
    for player, hold in pairs(holds) do
      redis.call('HSET', HELD[set], player, cmsgpack.pack(hold))
      if hold.count > 0 then
        redis.call('HSET', WAITING[set], player, hold.count)
      else
        redis.call('HDEL', WAITING[set], player)
      end
      changed[set] = (changed[set] or 0) + 1
    end
    local player, hold = next(holds)
    local fields = ',"player":' .. cjson.encode(player) .. ',"count":' .. hold.count
    events.publish(set, 'held', next(holds, player) and '' or fields)
  end
  for set in pairs(changed) do
    if held_rounds[set] then redis.call('SET', HELD_ROUNDS[set], cmsgpack.pack(held_rounds[set])) end
    local keys, deadline = {HELD[set], WAITING[set], HELD_ROUNDS[set]}, expiry.of(set)
    if redis.call('EXISTS', HELD[set]) == 0 then redis.call('UNLINK', unpack(keys)) end
    for i = 1, #keys do expiry.apply(keys[i], deadline) end
  end
end
