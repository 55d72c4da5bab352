local first_moment = nil

function note_row(standings, i, row, new, mode)
  first_moment = first_moment or next_moment(standings, #request.players)
  local amount, details = split_row(row)
  log(standings, first_moment + i - 1, request.players[i], amount, score_in(new), mode, details)
end
