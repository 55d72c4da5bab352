-- Gives the sorted set that takes a player's score, or refuses if the board takes none now.
-- In a game that is the `wanted` league, else the player's own, else the lowest. It also returns true for a newcomer.
--
-- `request.continues` marks work that began earlier. `request.latest` is the time of a backdated request's last row.
-- uses: clock claims? leagues? members?

local claimed = nil

function route(player, wanted)
  if NAMED_COHORT then error({err = 'RANKTOP COHORT'}) end
  if claims and not request.correction then
    if claimed == nil then claimed = claims.first_claimed(CLAIMABLE) end
    if claimed then error({err = 'RANKTOP CLAIM_DONE ' .. claimed}) end
  end
  -- A batch that began in time may finish, unless it is being played back row by row.
  if ENDS and math.min(clock() * 1000, request.latest or math.huge) >= ENDS
    and (request.singly or not request.continues)
  then
    error({err = 'RANKTOP ENDED'})
  end
  if not (IS_CURRENT_SEASON or IS_KEPT and (request.continues or request.latest)) then
    error({err = 'RANKTOP PAST_SEASON'})
  end

  local league = wanted and (leagues and leagues.named(wanted) or error({err = 'RANKTOP NO_LEAGUE'}))
  if not leagues then return 1 end
  if NAMED_LEAGUE == HALL then error({err = 'RANKTOP HALL'}) end
  local own = members.in_season(player)
  return league or NAMED_LEAGUE or own or 1, not own
end
