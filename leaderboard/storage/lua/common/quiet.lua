-- For scripts that publish one event for many scores.
-- needs: announce

-- From now on, announce() only stores.
local function stop_announcing()
  function announce(_kind, standings, player, old, new, increment)
    if old ~= new then store(standings, player, old, new, increment) end
  end
end
