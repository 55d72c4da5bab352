-- needs: order
function shown_size()
  return #viewed
end

function shown_score(player)
  shown_for(player)
  local at = place_among(viewed, player)
  return at and viewed[at].score
end

-- Returns the whole cohort in one step, and ignores the pattern.
function scan_shown(_cursor, _pattern, _count)
  local rows = {}
  for at, row in ipairs(viewed) do rows[2 * at - 1], rows[2 * at] = row.player, text(row.score) end
  return '0', rows
end

function count_shown(low, high, excludes_high)
  local count = 0
  for _, row in ipairs(viewed) do
    if row.score >= low and (row.score < high or row.score == high and not excludes_high) then count = count + 1 end
  end
  return count
end

function shown_range()
  local low, high
  for _, row in ipairs(viewed) do
    if math.abs(row.score) < math.huge then
      low, high = math.min(low or row.score, row.score), math.max(high or row.score, row.score)
    end
  end
  return low, high
end
