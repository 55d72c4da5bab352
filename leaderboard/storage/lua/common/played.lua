-- The labels of the kept seasons that were played, newest first.

local function played_seasons()
  return {}
end
