-- A player who is removed loses their held scores too. Those stay secret in the history until the freeze ends.
-- needs: held windows

local remove_shown = remove

function remove(player)
  local removed = remove_shown(player)
  for standings = 1, window_count do
    local hold = hold_of(standings, player)
    if hold and hold.record then
      hold.record, hold.stamp, hold.before, hold.count, removed = false, false, false, 0, true
      change_hold(standings, player, hold)
    end
  end
  return removed
end
