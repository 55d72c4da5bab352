-- A rank is the position in the index.
-- keys: INDEX[]

function rank_of(standings, player, record)
  return position_in_index(standings, player, record) + 1
end

function standing_at(_standings, position, _key)
  return position + 1, position
end

function rank_for_newcomer(standings, score, values)
  return count_through(INDEX[standings], newcomers_key(standings, score, values)) + 1
end
