-- A score goes to so many sets, from the one that it is routed to.

local window_count = 1
