-- Where no value decides, a record stands where its score does.

local checked_score = checked_record
local rank_of_score = rank_of

function checked_record(standings, player)
  local score = checked_score(standings, player)
  return score and load_record(standings, player, score)
end

function rank_of(standings, player, record)
  return rank_of_score(standings, player, score_in(record))
end
