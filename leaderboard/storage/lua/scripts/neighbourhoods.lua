#!lua flags=no-writes
-- The row of each of `request.players` with its neighbours, and what a freeze holds of those rows.
-- needs: begin_read standings rows waiting

local size, windows = checked_size(shown), {}
for i, player in ipairs(request.players) do
  windows[i] = window_around(shown, size, player, request.reach, true)
end
return cmsgpack.pack({windows = windows, waiting = waiting_in(shown, nil, windows)})
