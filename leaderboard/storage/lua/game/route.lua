-- A score goes to the league that it names, else to the player's own, else to the lowest.
-- needs: standings
-- constants: IS_CURRENT_SEASON

-- The league that each newcomer was last routed to.
local newcomers = {}
-- The newcomers who have scored, with the league that becomes their own. The `close` part stores them.
local joined = {}

local function route(player, wanted)
  local league = wanted and (league_named(wanted) or error({err = 'RANKTOP NO_LEAGUE'}))
  if named == hall then error({err = 'RANKTOP HALL'}) end
  local own = joined[player] or (IS_CURRENT_SEASON and league_of or league_with)(player)
  league = league or named or own or 1
  if not own then newcomers[player] = league end
  return league, league_name(league)
end
