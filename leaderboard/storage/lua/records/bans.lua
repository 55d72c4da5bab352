-- The records that a ban has put aside. BANNED_SCORES has two MessagePack lists for each player, with an item for each
-- of the season's sets: the records in their kept form, and the stamps. A new league changes the numbers of the sets,
-- so in a game a third value is LEAGUES as it was then. Each rolling window is a season with a hash of its own.
-- uses: forms expiry leagues? rounds?

bans = {}

function bans.has(player)
  return redis.call('SISMEMBER', BANS, player) == 1
end

-- The two lists, from the hash that `set` belongs to. They are empty if nothing is put aside.
function bans.load(set, player)
  local packed = redis.call('HGET', BANNED_SCORES[set], player)
  if not packed then return {}, {} end
  local kept, stamps, order = cmsgpack.unpack(packed)
  if not order or order == LEAGUES then return kept, stamps end
  local renumbered, renumbered_stamps = {}, {}
  for each = 1, SET_COUNT do
    local old = leagues.number_in(order, leagues.name(each)) or 0
    renumbered[each], renumbered_stamps[each] = kept[old] or false, stamps[old] or false
  end
  return renumbered, renumbered_stamps
end

-- Returns whether anything had been put aside.
function bans.forget(set, player)
  return redis.call('HDEL', BANNED_SCORES[set], player) == 1
end

-- The lists may have gaps. If no record is left in them, the player is forgotten.
function bans.save(set, player, kept, stamps)
  local has_any = false
  for each = 1, SET_COUNT do
    kept[each], stamps[each] = kept[each] or false, kept[each] and stamps[each] or false
    has_any = has_any or kept[each]
  end
  if not has_any then return bans.forget(set, player) end
  local packed = LEAGUES and cmsgpack.pack(kept, stamps, LEAGUES) or cmsgpack.pack(kept, stamps)
  redis.call('HSET', BANNED_SCORES[set], player, packed)
end

-- The kept form of a record of `set`. It has the order of the rounds, so that an unban lists them where they were.
function bans.kept(set, record)
  if rounds and type(record) == 'table' then record.round_order = record.round_order or rounds.names(set) end
  return forms.to_kept(record)
end

-- The record that is put aside for one set, or nil, and its stamp.
function bans.get(set, player)
  local kept, stamps = bans.load(set, player)
  local item = leagues and set or 1
  return forms.from_kept(kept[item]), stamps[item] or false
end

-- For an open set. `record` may be nil, and a `stamp` of false keeps the present one.
function bans.put(set, player, record, stamp)
  local kept, stamps = bans.load(set, player)
  local item = leagues and set or 1
  kept[item], stamps[item] = bans.kept(set, record), stamp or stamps[item]
  bans.save(set, player, kept, stamps)
  expiry.apply(BANNED_SCORES[set], expiry.of(set))
end
