-- A dense rank counts the distinct scores that are better.
-- keys: SCORES[] INDEX[]

function rank_of(standings, _player, score)
  return count_better(INDEX[standings], text(score)) + 1
end

function first_position_of_rank(standings, size, rank)
  local score = slice(INDEX[standings], rank - 1, rank - 1)[2]
  return score and count_better(SCORES[standings], score) or size
end
