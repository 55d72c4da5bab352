-- What a rename does besides moving the records.
local function check_renaming(_old, _new) end

-- May move one account's record to the other's set, and then returns the set that it left and the one that it joined.
local function join_sets(_kept, _other) end

-- It is called once `old` is off the board, and before `new` is given the `merged.records` and their
-- `merged.stamps`. `merged.left` and `merged.joined` are from join_sets().
local function hand_over(_old, _new, _merged) end
