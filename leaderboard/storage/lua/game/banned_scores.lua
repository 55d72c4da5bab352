-- A new league changes the numbers of the sets, so each record also holds the LEAGUES that its lists follow.
-- needs: leagues
-- args: LEAGUES

local load_as_stored = load_banned_scores

function load_banned_scores(player)
  local scores, stamps, leagues = load_as_stored(player)
  if not leagues or leagues == LEAGUES then return scores, stamps end
  local new_scores, new_stamps = {}, {}
  for standings = 1, hall do
    local old = number_in(leagues, league_name(standings))
    new_scores[standings], new_stamps[standings] = old and scores[old] or false, old and stamps[old] or false
  end
  return new_scores, new_stamps
end

local save_as_given = save_banned_scores

function save_banned_scores(player, scores, stamps)
  save_as_given(player, scores, stamps, LEAGUES)
end
