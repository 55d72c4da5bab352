-- needs: record

-- Turns the records in a result of submit() into scores, and adds the values after the fields of format 1.
function with_scores(result)
  local new_field, old_field = 1, 3
  local new = result[new_field]
  result[new_field], result[old_field] = score_in(new), score_in(result[old_field])
  if new then result[#result + 1] = type(new) == 'table' and new.values or empty end
  return result
end
