-- A record that may be put aside takes the order of the rounds along, so that its own can return to their places.
-- needs: changes

local load_without_order = load_record

function load_record(standings, player, score)
  local record = load_without_order(standings, player, score)
  if type(record) == 'table' then record.round_order = round_names(standings) end
  return record
end
