-- Rolling windows. Set 1 is the window of the score's own period, and the next are the later windows that cover it.
-- WINDOWS has a list for each: its label, its end, when it expires or false, and the start of its events or false.
-- args: WINDOWS

local windows = cmsgpack.unpack(WINDOWS)
for standings, fields in ipairs(windows) do
  windows[standings] = {label = fields[1], ends = fields[2], expires = fields[3] or nil, event_start = fields[4]}
end
window_count = #windows
