-- Whether two records of one player would take the same place. If not, the player has arrived anew.
-- needs: record

local function ties_with(record, other)
  return score_in(record) == score_in(other)
end
