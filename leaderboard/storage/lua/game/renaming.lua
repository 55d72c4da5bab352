-- The higher of the two accounts' leagues becomes the player's own.
-- needs: members membership
-- constants: IS_CURRENT_SEASON
function pass_on(old, new, _records)
  local league = IS_CURRENT_SEASON and math.max(league_of(old) or 0, league_of(new) or 0) or 0
  if league > 0 then set_league(new, league_name(league)) end
end
