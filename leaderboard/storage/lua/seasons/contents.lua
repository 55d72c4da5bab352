-- Scores in any kept season count as held, and an emptied season is no longer listed as played.
-- keys: SEASONS
-- args: SEASON KEPT_AFTER
-- commands: ZCOUNT ZREM

local season_holds_scores = holds_scores

function holds_scores()
  return season_holds_scores() or redis.call('ZCOUNT', SEASONS, '(' .. KEPT_AFTER, '+inf') > 0
end

local empty_sets = empty_season

function empty_season()
  empty_sets()
  redis.call('ZREM', SEASONS, SEASON)
end
