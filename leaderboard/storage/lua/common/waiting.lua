-- On a frozen board: the number of players with held scores, and the count for `player` and for each row of `windows`.

local function waiting_in(_standings, _player, _windows) end
