-- An event also has the player's values. The data is left out.
-- needs: record

local describe_score = describe

function describe(player, old, new, before, after)
  local fields = describe_score(player, score_in(old), score_in(new), before, after)
  if type(new) ~= 'table' or not value_names[1] then return fields end
  local members, comma = '', ''
  for i = 1, #value_names do
    local value = new.values[value_names[i]] or omitted
    if value then members, comma = members .. comma .. cjson.encode(value_names[i]) .. ':' .. text(value), ',' end
  end
  return fields .. ',"values":{' .. members .. '}'
end
