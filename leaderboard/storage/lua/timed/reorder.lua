-- Moves a player whose record stays as it is to the place that force_stamp() gave. Returns whether they moved.

local function reorder(_standings, _player) end
