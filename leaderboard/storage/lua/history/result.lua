-- needs: score

function with_receipt(result, player)
  local values_field, moment_field = 8, 9
  if not receipts[player] then return result end
  result[values_field] = result[values_field] or false
  result[moment_field] = receipts[player].moment
  return result
end
