-- Only the current season takes scores. But work that began in it, and so has `request.continues`, also ends in it.
-- A backdated request, which has `latest`, goes to the season of its times.
-- needs: request label
-- constants: IS_CURRENT_SEASON IS_KEPT

local route_in_season = route

function route(player, wanted)
  if not (IS_CURRENT_SEASON or IS_KEPT and (request.continues or request.latest)) then
    error({err = 'RANKTOP PAST_SEASON'})
  end
  local standings, league = route_in_season(player, wanted)
  return standings, league, season_label
end
