-- Each member has the player's stamp before the id, as eight bytes that put the earliest first.
-- needs: stamps

local insert_member = insert_entry
local prune_member = prune_entry
local add_with_new_stamp = add_entry

id_start = id_start + 8

local function sortable_stamp(standings, player)
  local stamp = stored_stamp(standings, player) or '00000000000000'
  return sortable(-direction * (tonumber(string.sub(stamp, 1, 7), 16) * 2 ^ 28 + tonumber(string.sub(stamp, 8), 16)))
end

function member_of(standings, player, record)
  return sort_key(record) .. ':' .. sortable_stamp(standings, player) .. player
end

function insert_entry(standings, player, record)
  restamp(standings, player)
  insert_member(standings, player, record)
end

-- Gives a player a new stamp, though their sort key stays.
local function reindex(standings, player, record)
  remove_entry(standings, member_of(standings, player, record))
  insert_entry(standings, player, record)
end

-- As in first/index.lua, the stamp may belong to a later member of the same player.
function prune_entry(standings, member, score)
  local player, pruned = string.sub(member, id_start), prune_member(standings, member, score)
  if pruned and string.sub(member, id_start - 8, id_start - 1) == sortable_stamp(standings, player) then
    forget_stamp(standings, player)
  end
  return pruned
end

-- When only the tie-breaks change, the new index takes the stamps of the old.
function add_entry(standings, player, score)
  restored_stamps[standings] = stored_stamp(standings, player)
  add_with_new_stamp(standings, player, score)
end
