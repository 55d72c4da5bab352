-- needs: contents

local reset_season = empty_season

-- For a board that has no scores, and whose rules change so that its earlier submissions would not fit them.
local function forget_submissions() end
