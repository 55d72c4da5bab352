-- The id of an entry in a log is its moment, followed by -0.
local function moment_of(id)
  return tonumber(string.sub(id, 1, -3))
end
