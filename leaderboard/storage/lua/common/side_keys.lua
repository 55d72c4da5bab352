-- Returns the keys that describe a sorted set. They live, move and expire with it.

local function side_keys(_standings) end
