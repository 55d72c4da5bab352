#!lua flags=no-writes
-- `request.count` of the rows with scores from `request.low` to `request.high`, after the first `request.first`.
-- Returns a window for each run of them.
-- needs: begin_read standings rows

local size, windows, to_skip, wanted = checked_size(shown), {}, request.first, request.count
for _, run in ipairs(runs_between(shown, request.low, request.high)) do
  local count = math.min(wanted, run.length - to_skip)
  if count > 0 then windows[#windows + 1], wanted = window(shown, size, run.first + to_skip, count), wanted - count end
  to_skip = math.max(0, to_skip - run.length)
end
return cmsgpack.pack(windows)
