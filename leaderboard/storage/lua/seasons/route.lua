-- Only the current season takes scores.
-- args: SEASON
-- constants: IS_CURRENT_SEASON

local route_in_season = route

function route(player, wanted)
  if not IS_CURRENT_SEASON then error({err = 'RANKTOP PAST_SEASON'}) end
  local standings, league = route_in_season(player, wanted)
  return standings, league, SEASON
end
