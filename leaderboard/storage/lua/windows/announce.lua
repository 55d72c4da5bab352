-- A window without events needs no ranks.

local announce_with_ranks = announce

function announce(kind, standings, player, old, new, increment)
  if windows[standings].event_start then return announce_with_ranks(kind, standings, player, old, new, increment) end
  if old ~= new then store(standings, player, old, new, increment) end
end
