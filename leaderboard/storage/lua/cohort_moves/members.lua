-- The moves of a cohort are applied to one player at a time, so that no call has to go through all the cohorts.
--
-- Each write notes in PENDING, under '=' and the id, where those in its cohort's zones would go if the season ended
-- then: the season's end, the token of its league's cohorts, and the new league's name. The move is due from that end
-- on, provided that PENDING also has '#' and the token. So a whole league's moves can be called off at once.
-- Under 'season' it has the end of the latest season that took a write.
-- keys: PENDING
-- args: SEASON_START
-- commands: HGET HEXISTS
-- Returns the name of the league that the player has moved to, if any, and whether a noted move is due.
local function due_move(player)
  local packed = redis.call('HGET', PENDING, '=' .. player)
  if not packed then return end
  local due, token, name = cmsgpack.unpack(packed)
  if due > tonumber(SEASON_START) then return end
  return redis.call('HEXISTS', PENDING, '#' .. token) == 1 and name, true
end

local stored_league_of = league_of

function league_of(player)
  return league_named((due_move(player))) or stored_league_of(player)
end
