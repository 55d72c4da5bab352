-- needs: held

local shown_or_aside = true_record
local restate_shown = restate_in

function true_record(standings, player)
  local record, hold = shown_or_aside(standings, player), hold_of(standings, player)
  if hold then return unpacked_whole(hold.record) end
  return record
end

function restate_in(kind, player, wanted)
  restate_shown(kind, player, wanted)
  if wanted.hold then change_hold(wanted.standings, player, wanted.hold) end
end
