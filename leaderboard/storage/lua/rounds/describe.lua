-- An event also has the player's rounds, best first, and for a score the name of its round.

local describe_total = describe

function describe(player, old, new, before, after)
  local fields, members = describe_total(player, old, new, before, after), {}
  for i, round in ipairs(rounds_in(new)) do members[i] = cjson.encode(round.name) .. ':' .. text(round.score) end
  if not members[1] then return fields end
  if new.round then fields = fields .. ',"round":' .. cjson.encode(new.round.name) end
  return fields .. ',"rounds":{' .. table.concat(members, ',') .. '}'
end
