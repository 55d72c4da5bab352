-- A rank is the position in the index.
-- keys: INDEX[]
-- constants: DESCENDING
-- commands: ZRANK ZREVRANK

-- It must not refuse a record that the index lacks: a cap ranks the player who drops off after the score is stored.
function rank_of(standings, player, record)
  local index, member = INDEX[standings], member_of(standings, player, record)
  return (redis.call(DESCENDING and 'ZREVRANK' or 'ZRANK', index, member) or count_ahead(index, sort_key(record))) + 1
end

function standing_at(_standings, position, _key)
  return position + 1, position
end

function rank_for_newcomer(standings, score, values)
  return count_through(INDEX[standings], newcomers_key(standings, score, values)) + 1
end
