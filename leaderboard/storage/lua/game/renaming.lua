-- The higher of the two accounts' leagues becomes the player's own.
-- needs: members membership
-- constants: IS_CURRENT_SEASON
-- Nil unless the account has a score in just one league.
local function only_league(account)
  local found
  for league = 1, league_count do
    if account.records[league] and found then return nil end
    found = account.records[league] and league or found
  end
  return found
end

-- Two accounts that played in different leagues are merged in the higher, or the hall would count both.
function join_sets(kept, other)
  local own, others = only_league(kept), only_league(other)
  if not (own and others) or own == others then return end
  local lower, from, to = own < others and kept or other, math.min(own, others), math.max(own, others)
  lower.records[to], lower.stamps[to] = lower.records[from], lower.stamps[from]
  lower.records[from], lower.stamps[from] = false, false
  return from, to
end

function hand_over(old, new, _merged)
  if not IS_CURRENT_SEASON then return end
  local league = math.max(league_of(old) or 0, league_of(new) or 0)
  if league > 0 then set_league(new, league_name(league)) end
  forget_league(old)
end
