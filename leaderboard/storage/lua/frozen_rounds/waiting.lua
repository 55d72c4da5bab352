-- The rounds include those that only held scores are in, so that a mistyped one can be noticed.
-- needs: held

local waiting_without_rounds = waiting_in

function waiting_in(standings, player, windows)
  local waiting = waiting_without_rounds(standings, player, windows)
  waiting.rounds = held_round_names(standings)
  return waiting
end
