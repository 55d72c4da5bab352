-- A player's score in the hall of fame: the sum or the best of their weighted league scores.
-- needs: leagues fold changes
-- constants: HALL_MODE

local function weighted(league, score)
  local weight = league_weight(league)
  if not score or weight == 1 then return score end
  return (fold('add', rounded(score * weight, math.abs(score * weight)), 0))
end

-- Reads every league. `changed` gives some leagues' scores in place of the stored ones, with false for none.
local function hall_score(player, changed)
  local total
  for league = 1, league_count do
    local score = changed[league]
    if score == nil then
      open(league)
      score = checked_record(league, player)
    end
    if score then
      score = weighted(league, score)
      total = total and fold(HALL_MODE, total, score) or score
    end
  end
  return total
end

-- Returns the hall's score before and after one league's score changes from `old` to `new`.
local function hall_change(league, player, old, new)
  open(hall)
  local hall_old, from, to = checked_record(hall, player), weighted(league, old), weighted(league, new)
  -- Most players score in one league only. The hall then holds just that score, and no other league need be read.
  -- But a score that gets worse may uncover another league's best, and a large one may have rounded a small one away.
  local uncovers = from and (not to or HALL_MODE == 'best' and fold('best', from, to) ~= to
    or HALL_MODE == 'add' and math.abs(to) < math.abs(from))
  if hall_old == from and not uncovers then return hall_old, to end
  return hall_old, hall_score(player, {[league] = new or false})
end
