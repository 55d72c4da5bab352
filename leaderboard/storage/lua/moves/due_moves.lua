-- The promotions and relegations of a season that has ended.
--
-- Each write notes in MOVES who would go up and down if the season ended then: for each league, a MessagePack map
-- from player to new league, and under 'due' the season's end. MOVES does not expire with the season, so the next
-- write, however late, can settle the moves, and until then readers work out the same result.
-- keys: MOVES
-- args: CURRENT_START
-- commands: HGET

-- Each league's map, once it has been read; false if no moves are due.
local due_moves = (tonumber(redis.call('HGET', MOVES, 'due')) or math.huge) <= tonumber(CURRENT_START) and {}

local function moves_from(league)
  if not due_moves[league] then
    local packed = redis.call('HGET', MOVES, league)
    due_moves[league] = packed and cmsgpack.unpack(packed) or {}
  end
  return due_moves[league]
end
