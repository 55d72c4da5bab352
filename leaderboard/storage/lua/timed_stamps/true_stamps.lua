-- A player's stamp as it would be without a freeze. `record` is the one on the board.
-- needs: put stamps

local function true_stamp(player)
  return stored_stamp(1, player)
end

local function put_stamp(player, record, stamp)
  put_record('score', 1, player, record, stamp)
end
