-- A season that is emptied before its end moves nobody.
-- keys: MOVES
-- commands: UNLINK

local empty_scores = empty_season

function empty_season()
  empty_scores()
  redis.call('UNLINK', MOVES)
end
