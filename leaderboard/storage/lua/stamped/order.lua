-- Under first-come ties no rank is shared.

function line_outside_ties(_standings, above, _upward)
  return above
end

function stamp_of(standings, player)
  return stored_stamp(standings, player) or out_of_step()
end
