-- A player who is removed leaves the later windows too, or they would be back at the next turn.
-- needs: windows
-- constants: IS_CURRENT_SEASON

local remove_from_first = remove

function remove(player)
  if not IS_CURRENT_SEASON then error({err = 'RANKTOP OVERLAPS'}) end
  local records = {}
  for standings = 2, window_count do
    open(standings)
    records[standings] = checked_record(standings, player)
  end
  local removed = remove_from_first(player)
  for standings = 2, window_count do
    announce('remove', standings, player, records[standings])
    banned_slot(standings)
    forget_banned_scores(player)
  end
  return removed
end
