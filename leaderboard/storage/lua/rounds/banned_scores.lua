-- A record that a ban may put aside carries the order of the rounds, so that an unban lists its rounds where they were.
-- needs: changes

local load_without_order = load_record

function load_record(standings, player, score)
  local record = load_without_order(standings, player, score)
  if type(record) == 'table' then record.round_order = round_names(standings) end
  return record
end
