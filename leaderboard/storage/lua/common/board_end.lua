-- needs: clock deadline
-- keys: RULES BANS SCORES[]
-- args: KNOWN_RULES
-- commands: EXISTS

-- The `staging` part changes this, since its scripts take the staged sets first.
local first_live_set = 1

-- When the board's scores expire, or now if there is no board. Nil for a board that lasts.
local function board_end()
  if board_deadline or KNOWN_RULES ~= '' then return board_deadline end
  return redis.call('EXISTS', SCORES[first_live_set], BANS, RULES) == 0 and clock() or nil
end
