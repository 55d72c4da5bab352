-- Only a player's own league moves them, so their cohorts' moves depend on which that is.
-- needs: changes
-- keys: PENDING
-- commands: HDEL
local set_league_unsettled = set_league

function set_league(player, name)
  settle_move(player)
  set_league_unsettled(player, name)
  for league = 1, league_count do
    local cohort = cohort_of(league, player)
    if cohort then note_change(league, cohort, 0) end
  end
end

local forget_league_and_keep_move = forget_league

function forget_league(player)
  forget_league_and_keep_move(player)
  redis.call('HDEL', PENDING, '=' .. player)
end
