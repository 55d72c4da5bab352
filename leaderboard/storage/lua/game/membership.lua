-- Changes a player's own league. It is not part of leagues.lua, because neither a score nor a read needs it.
-- uses: leagues cohorts? seating? pending_moves?

local function set(player, league)
  if pending_moves then pending_moves.settle(player) end
  redis.call('HSET', MEMBERS, player, leagues.name(league))
  -- Only a player's own league moves them, so their cohorts' moves depend on which league that is.
  for each = 1, pending_moves and LEAGUE_COUNT or 0 do
    local cohort = cohorts.of(each, player)
    if cohort then seating.note_change(each, cohort, 0) end
  end
end

-- Makes the player a newcomer again.
local function forget(player)
  redis.call('HDEL', MEMBERS, player)
  if pending_moves then redis.call('HDEL', PENDING, '=' .. player) end
end

membership = {set = set, forget = forget}
