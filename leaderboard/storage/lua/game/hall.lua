-- A player's score in the hall of fame: the sum or the best of their weighted league scores. scoring/hall.py does the
-- same for a replay. `record_of` gives the player's record in a set, or nil.
-- uses: order arithmetic leagues

local function weighted(league, record)
  local score, weight = order.score_in(record), leagues.weight(league)
  if not score or weight == 1 then return score end
  return (arithmetic.fold('add', arithmetic.rounded(score * weight, math.abs(score * weight)), 0))
end

local function total(record_of)
  local sum
  for league = 1, LEAGUE_COUNT do
    local record = record_of(league)
    local score = record and weighted(league, record)
    if score then sum = sum and arithmetic.fold(HALL_MODE, sum, score) or score end
  end
  return sum
end

-- The change to the hall that goes with a change to one league.
local function change(in_league, record_of)
  local league, old = in_league.set, record_of(HALL)
  local from, to = weighted(league, in_league.old), weighted(league, in_league.new)
  -- Most players score in one league only. The hall then holds just that score, and no other league need be read.
  -- But a score that gets worse may uncover another league's best, and a large one may have rounded a small one away.
  -- A score of over 15 digits is rounded if there is any other.
  local uncovers = from and (not to or HALL_MODE == 'best' and arithmetic.fold('best', from, to) ~= to
    or HALL_MODE == 'add' and (math.abs(to) < math.abs(from) or arithmetic.rounded(to, math.abs(to)) ~= to))
  if old ~= from or uncovers then
    to = total(function(each)
      if each == league then return in_league.new end
      return record_of(each)
    end)
  end
  return {set = HALL, player = in_league.player, old = old, new = to, old_rank = nil, rank = nil, is_stored = nil}
end

hall = {total = total, change = change}
