-- The result of one score is a list: the new score and rank, the old ones, the league, the season, and whether it was
-- a repeat. The values, the moment in the history, whether the score is held, and the cohort may follow.

local function with_scores(result)
  return result
end

local function with_receipt(result, _player)
  return result
end
