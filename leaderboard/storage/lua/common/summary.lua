-- What a client needs to make entries of records that are not in a sorted set.

-- As details_of(), without the names of the rounds.
local function summarise(_records)
  return false
end

local function sort_key_for(_record)
  return nil
end
