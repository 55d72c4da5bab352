-- The result of a held score has only what is on the board.
-- needs: score

local with_open_receipt = with_receipt

function with_receipt(result, player)
  if not (receipts[player] and receipts[player].held) then return with_open_receipt(result, player) end
  local record = receipts[player].shown_record or false
  local rank, season_field, held_field = record and rank_of(1, player, record), 6, 10
  result = with_open_receipt(with_scores({record, rank, record, rank, false, result[season_field], false}), player)
  for field = #result + 1, held_field do result[field] = field == held_field end
  return result
end
