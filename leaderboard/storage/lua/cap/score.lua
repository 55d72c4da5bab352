-- When a newcomer joins a full board, the last player drops off. That may be the newcomer.
-- needs: limit

local set_uncapped_score = set_score

function set_score(standings, player, old, new, increment)
  local rank, old_rank = set_uncapped_score(standings, player, old, new, increment)
  return drop_excess(standings) ~= player and rank or nil, old_rank
end
