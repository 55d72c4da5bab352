-- An event also has the player's values. The data is left out.

local describe_score = describe

function describe(player, old, new, before, after)
  local fields = describe_score(player, score_in(old), score_in(new), before, after)
  if type(new) ~= 'table' or not value_names[1] then return fields end
  local members = {}
  for _, name in ipairs(value_names) do
    local value = new.values[name] or omitted
    if value then members[#members + 1] = cjson.encode(name) .. ':' .. text(value) end
  end
  return fields .. ',"values":{' .. table.concat(members, ',') .. '}'
end
