-- The rows' distinct scores must be those of the index, from the first row's rank on.
-- keys: INDEX[]

local rows_in_set = rows_at

function rows_at(standings, first, last)
  local rows, _, ahead = rows_in_set(standings, first, last)
  local rank = first == 0 and 1 or rank_of(standings, rows[1], tonumber(rows[2]))
  local indexed, at = slice(INDEX[standings], rank - 1, rank - 2 + #rows / 2), 2
  for i = 2, #rows, 2 do
    -- Compare numbers, not text, because 0 and -0 are one score.
    if i > 2 and tonumber(rows[i]) ~= tonumber(rows[i - 2]) then at = at + 2 end
    if tonumber(indexed[at] or '') ~= tonumber(rows[i]) then out_of_step() end
  end
  return rows, rank, ahead
end
