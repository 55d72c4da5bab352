-- Whether two records of one player would take the same place. If not, the player gets a new time of arrival.
-- needs: record

local function ties_with(record, other)
  return score_in(record) == score_in(other)
end
