-- An expiry ends one season, and the board goes on.

function board_end()
  return nil
end
