-- A score in a league changes the hall as well, and a newcomer becomes a member of that league.
-- needs: hall

local set_league_score = set_score

function set_score(league, player, old, new, increment)
  local hall_old, hall_new = hall_change(league, player, old, new)
  local rank, old_rank = set_league_score(league, player, old, new, increment)
  announce('score', hall, player, hall_old, hall_new)
  joined[player] = joined[player] or newcomers[player]
  return rank, old_rank
end
