-- Each member has the player's stamp before the id, as eight bytes that put the earliest first.
-- needs: stamps

local insert_member = insert_entry
local remove_member = remove_entry
local add_with_new_stamp = add_entry

id_start = id_start + 8

function member_of(standings, player, record)
  local stamp = stored_stamp(standings, player) or '00000000000000'
  local time = tonumber(string.sub(stamp, 1, 7), 16) * 2 ^ 28 + tonumber(string.sub(stamp, 8), 16)
  return sort_key(record) .. ':' .. sortable(-direction * time) .. player
end

function insert_entry(standings, player, record)
  restamp(standings, player)
  insert_member(standings, player, record)
end

function remove_entry(standings, player, member)
  remove_member(standings, player, member)
  forget_stamp(standings, player)
end

-- When only the tie-breaks change, the new index takes the stamps of the old.
function add_entry(standings, player, score)
  restored_stamps[standings] = stored_stamp(standings, player)
  add_with_new_stamp(standings, player, score)
end
