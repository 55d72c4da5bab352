-- keys: MOVED

local keys_without_moves = season_keys

function season_keys()
  return {MOVED, unpack(keys_without_moves())}
end
