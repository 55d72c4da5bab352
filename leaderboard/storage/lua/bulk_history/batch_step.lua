-- The rows of a step take their moments all at once, and go straight into the list that log() would put them in.

local before_first = nil
local entries = nil

function note_row(standings, i, row, new, mode)
  if i == 1 then
    before_first, entries = next_moment(standings, #request.players) - 1, {unpack(request.players)}
    unwritten[standings], write_began = entries, write_began or before_first + 1
  end
  local amount, details = split_row(row)
  entries[i] = {entries[i], amount, score_in(new), mode, before_first + i, 0, details or false}
end
