-- Reads and changes what one player has, other than by a submitted score.
-- uses: order sets bans out_of_step? stamps? hall?

accounts = {}

-- Under first-come ties, the stamp of a player who is in the set. Otherwise false.
function accounts.stamp(set, player)
  return stamps and (stamps.stored(set, player) or out_of_step()) or false
end

-- The player's record and its stamp, even if a ban has put them aside. It opens the set, and may refuse.
function accounts.record(set, player)
  sets.open(set)
  local record, stamp = bans.get(set, player)
  if record then return record, stamp end
  record = order.checked_record(set, player)
  return record, record and accounts.stamp(set, player) or false
end

-- Gives the player a record, or nil, in one open set. A banned player's record is put aside. A `stamp` of false keeps
-- the present one.
function accounts.put(kind, set, player, record, stamp)
  local old = order.checked_record(set, player)
  sets.changed[set] = sets.changed[set] or 0
  if not old and bans.has(player) then return bans.put(set, player, record, stamp) end
  sets.apply(kind, {{set = set, player = player, old = old, new = record, stamp = stamp}})
end

-- Gives the player `records[set]` in each of the season's sets: false is none, and nil leaves the present one. A hall
-- follows from the leagues. Returns whether anything changed.
function accounts.replace(kind, player, records, given_stamps)
  local changes = {}
  for set = 1, SET_COUNT do
    sets.open(set)
    local old, stamp = order.checked_record(set, player), given_stamps and given_stamps[set] or nil
    changes[set] = {set = set, player = player, old = old, new = records[set] or nil, stamp = stamp}
    if records[set] == nil then changes[set].new = old end
  end
  if hall then changes[HALL].new = hall.total(function(league) return changes[league].new end) end
  return sets.apply(kind, changes)
end

-- Takes the player out of all the season's sets. Returns whether there was any score.
function accounts.clear(kind, player)
  local none = {}
  for set = 1, SET_COUNT do none[set] = false end
  return accounts.replace(kind, player, none)
end
