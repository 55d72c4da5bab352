-- needs: hall

function derive(records)
  local scores, before = {}, records[hall]
  for league = 1, league_count do scores[league] = records[league] or false end
  records[hall] = hall_score(nil, scores)
  return records[hall] ~= before and hall
end
