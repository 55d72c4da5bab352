-- A row with no round can only be a score of 0 that carries the player's own values or data.

local make_row_in_round = make_row

function check_round(_has_round) end

function make_row(score, values, round, data)
  if not round and (score ~= 0 or not (values or data)) then error({err = 'RANKTOP NO_ROUND'}) end
  return make_row_in_round(score, values, round or '', data)
end
