-- announce() without the event, for writes that publish one event for many scores.

local function store_quietly(_, ...)
  store(...)
end
