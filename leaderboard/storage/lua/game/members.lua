-- Each player's own league.
-- needs: leagues
-- keys: MEMBERS
-- commands: HGET

-- Nil for a newcomer.
local function league_of(player)
  return league_named(redis.call('HGET', MEMBERS, player))
end
