-- The hall goes by score alone.

local weighted_score = weighted

function weighted(league, record)
  return weighted_score(league, score_in(record))
end
