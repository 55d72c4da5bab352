-- A submitted row as the history keeps it: an amount, and a map of details or nil.

local function split_row(row)
  return row
end
