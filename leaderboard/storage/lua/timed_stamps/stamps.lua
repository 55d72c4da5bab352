-- A stamp is the time of the submission, which need not be the clock's.

local restamp_by_clock = restamp

function restamp(standings, player)
  restored_stamps[standings] = restored_stamps[standings]
    or stamp_for(standings, player, stored_stamp(standings, player))
  return restamp_by_clock(standings, player)
end
