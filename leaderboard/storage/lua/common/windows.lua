-- How many sets take a score, starting with the one that it is routed to. Only rolling windows make it more than one.

local window_count = 1
