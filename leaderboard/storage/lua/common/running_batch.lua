-- Each step of a batch calls this. `goes_on` is true unless it is the last.
local function note_batch(_goes_on) end
