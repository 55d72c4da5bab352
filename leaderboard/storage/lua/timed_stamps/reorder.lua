-- needs: changes moved

function reorder(standings, player)
  local present = stored_stamp(standings, player)
  if not present or present == stamp_for(standings, player, present) then return false end
  record_moves(standings)
  reindex(standings, player, record_of(standings, player))
  changes[standings] = (changes[standings] or 0) + 1
  return true
end
