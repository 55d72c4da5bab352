-- What a rename does besides moving the records.
local function check_renaming(_old, _new) end

-- It is called once `old` is off the board, and before `new` is given the `records`.
local function pass_on(_old, _new, _records) end
