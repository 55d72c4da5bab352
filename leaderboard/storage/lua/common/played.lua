-- The labels of the kept seasons that were played.

-- Newest first.
local function played_seasons()
  return {}
end

-- False if there is none.
local function oldest_season()
  return false
end
