-- A player whose score the index does not hold has no position to look around.

local unchecked_window_around = window_around

function window_around(standings, size, player, reach, fill)
  checked_record(standings, player)
  return unchecked_window_around(standings, size, player, reach, fill)
end
