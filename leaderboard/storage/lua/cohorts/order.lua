-- A cohort's standings are worked out from its players' places in the league. That takes time in proportion to its
-- size, however many cohorts there are, and there is no index to keep in step.
-- needs: seats
-- keys: SCORES[]
-- constants: DESCENDING SCORE_DECIDES_FIRST SCORE_DECIDES_ALL TIES
-- commands: ZMSCORE
local position_in_league = position_of

-- Returns a function that says whether one row comes before another. Only with `lists_ties` are tied rows in order.
local function row_order(league, lists_ties)
  local positions = {}
  local function position(row)
    if not positions[row] then
      -- A write gets here after its first change, when it may no longer refuse an index that is out of step.
      local is_indexed, found = pcall(position_in_league, league, row.player)
      positions[row] = is_indexed and found or math.huge
    end
    return positions[row]
  end
  return function(row, other)
    if SCORE_DECIDES_FIRST and row.score ~= other.score then return (row.score > other.score) == DESCENDING end
    return (lists_ties or not SCORE_DECIDES_ALL) and position(row) < position(other)
  end
end

-- A row for each of the players who has a score, best first.
local function sorted_rows(league, players, lists_ties)
  local rows, scores = {}, players[1] and redis.call('ZMSCORE', SCORES[league], unpack(players))
  for i = 1, #players do
    if scores[i] then rows[#rows + 1] = {player = players[i], score = tonumber(scores[i])} end
  end
  table.sort(rows, row_order(league, lists_ties))
  return rows
end

-- Whether the row at `at`, from 1, ties with the one before.
local function is_tied(league, rows, at)
  local row, before = rows[at], rows[at - 1]
  if TIES == 'first' or not (row and before) or row.score ~= before.score then return false end
  return sort_key_of(league, row.player, row.score) == sort_key_of(league, before.player, before.score)
end

-- Returns the rank of the row at `at`, and the number of players ahead of it.
local function standing_among(league, rows, at)
  while is_tied(league, rows, at) do at = at - 1 end
  local rank = at
  for earlier = 2, TIES == 'dense' and at or 0 do
    if is_tied(league, rows, earlier) then rank = rank - 1 end
  end
  return rank, at - 1
end

-- Nil if the player has no row.
local function place_among(rows, player)
  for at = 1, #rows do
    if rows[at].player == player then return at end
  end
end
