-- On a frozen board: how many players have scores waiting, and how many each has of `player` and those in `windows`.

local function waiting_in(_standings, _player, _windows) end
