-- The promotions and relegations of a season that has ended.
--
-- Each write notes in MOVES who would go up and down if the season ended then: for each league, a MessagePack map
-- from player to new league, and under 'due' the season's end. MOVES does not expire with the season, so the next
-- write, however late, can settle the moves. Until then, readers take the due moves into account.

due_moves = {is_due = (tonumber(redis.call('HGET', MOVES, 'due')) or math.huge) <= CURRENT_START}

local maps = {}

function due_moves.from(league)
  if not maps[league] then
    local packed = redis.call('HGET', MOVES, league)
    maps[league] = packed and cmsgpack.unpack(packed) or {}
  end
  return maps[league]
end

-- The league that the player is due to move to, or nil. A guest's score counts in a league's table, but only the
-- player's `own` league can move them.
function due_moves.target(player, own)
  for league = own or 1, due_moves.is_due and (own or LEAGUE_COUNT) or 0 do
    if due_moves.from(league)[player] then return due_moves.from(league)[player] end
  end
end
