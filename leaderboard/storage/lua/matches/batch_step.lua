-- With `details.matches`, each two rows are the sides of a match, and their amounts are their goals.
-- args: MATCH_POINTS

function check_matches() end

if details.matches then
  local points, submitted_row_at, banned_sides = cmsgpack.unpack(MATCH_POINTS), row_at, banned_rows
  local function opponent(i) return i + 2 * (i % 2) - 1 end

  function row_at(i)
    local row = submitted_row_at(i)
    local scored, conceded = row.score, tonumber(request.amounts[opponent(i)])
    local outcome = scored > conceded and 'won' or scored == conceded and 'drawn' or 'lost'
    row.score, row.values = points[outcome], {played = 1, won = 0, drawn = 0, lost = 0, against = conceded}
    row.values[outcome], row.values['for'], row.values.difference = 1, scored, fold('add', scored, -conceded)
    row.opponent, row.away = request.players[opponent(i)], i % 2 == 0 or nil
    return row
  end

  -- A match counts for both sides or for neither.
  function banned_rows()
    local banned = banned_sides()
    for i = 1, #banned do banned[i] = math.max(banned[i], banned[opponent(i)]) end
    return banned
  end
end
