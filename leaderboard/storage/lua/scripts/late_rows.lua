#!lua
-- Goes through a step of a backdated batch without applying it. Returns each row's time of arrival, and the entries
-- that the rows of late players would get. It leaves no record of itself.
-- needs: layout permissions request batch_step

local late_players, entries, arrivals = {}, {}, {}
for row = 1, #request.players do arrivals[row] = false end

function on_late_row(submitted)
  late_players[submitted.player] = true
  local amount, details = entry_of(submitted)
  entries[#entries + 1] = {
    row = request.row, standings = submitted.standings, player = submitted.player, moment = submitted.moment,
    amount = amount, mode = submitted.mode, details = details or false,
  }
  return true
end

local is_itself_late = is_late

-- Once one of a player's rows is late, the replay takes them all.
function is_late(submitted)
  arrivals[request.row] = submitted.arrival or false
  return late_players[submitted.player] or is_itself_late(submitted)
end

check_details()
dry_run()
return cmsgpack.pack({arrivals = arrivals, entries = entries})
