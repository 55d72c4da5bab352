-- A freeze holds a new stamp too, but does not count it as a score that is waiting.
-- needs: held clock
-- args: FROZEN_FROM

local shown_stamp = true_stamp
local put_stamp_openly = put_stamp

function true_stamp(player)
  local hold = hold_of(1, player)
  return hold and hold.stamp or shown_stamp(player)
end

function put_stamp(player, record, stamp)
  local hold, now = hold_of(1, player), math.floor(clock() * 1000)
  if not hold and now < tonumber(FROZEN_FROM) then return put_stamp_openly(player, record, stamp) end
  hold = hold or {count = 0, since = now, record = packed_whole(record), before = score_in(record)}
  hold.stamp = stamp
  change_hold(1, player, hold)
end
