-- A player who comes back from a ban takes the same place among equal scores as before.

function restore_stamp(standings, stamp)
  restored_stamps[standings] = stamp
end
