-- Under first-come ties the index is the order.
-- keys: SCORES[] INDEX[]
-- commands: ZRANK ZRANGE ZCOUNT

function check_players_ahead(standings, score)
  local in_index = redis.call('ZCOUNT', INDEX[standings], '-inf', '(' .. text(index_score(score)))
  if in_index ~= count_better(SCORES[standings], text(score)) then out_of_step() end
end

function position_of(standings, player)
  return redis.call('ZRANK', INDEX[standings], member_of(standings, player))
end

function rank_of(standings, player, _score)
  return position_of(standings, player) + 1
end

function rank_for_newcomer(standings, score)
  return count_better(SCORES[standings], text(score)) + count_equal(SCORES[standings], text(score)) + 1
end

function players_at(standings, first, last)
  local players = redis.call('ZRANGE', INDEX[standings], first, last)
  for i = 1, #players do players[i] = player_in(players[i]) end
  return players
end
