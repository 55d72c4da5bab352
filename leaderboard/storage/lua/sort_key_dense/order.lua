-- A dense rank counts the distinct sort keys that are better.
-- keys: INDEX[] DISTINCT[]

function rank_of_key(standings, key)
  return count_ahead(DISTINCT[standings], key) + 1
end

function standing_at(standings, _position, key)
  return rank_of_key(standings, key), count_ahead(INDEX[standings], key)
end

function first_position_of_rank(standings, size, rank)
  local key = members_at(DISTINCT[standings], rank - 1, rank - 1)[1]
  return key and count_ahead(INDEX[standings], key) or size
end
