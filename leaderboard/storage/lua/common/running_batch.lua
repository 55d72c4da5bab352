-- Each step of a batch calls this, and says whether more are to come.
local function note_batch(_goes_on) end
