-- constants: MOST_ROUNDS

local hold_in_any_round = hold_score

function hold_score(standings, player, old, new)
  local names = held_round_names(standings)
  if new ~= old and new and new.round and not places_in(names)[new.round.name] then
    if #names >= MOST_ROUNDS then error({err = 'RANKTOP TOO_MANY_ROUNDS'}) end
    list_round(names, new.round.name)
  end
  hold_in_any_round(standings, player, old, new)
end
