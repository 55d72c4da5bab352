-- A league stays one sorted set, and COHORTS says who plays against whom in it:
--
--   =PLAYER  The number of the player's cohort.
--   #N       The players of cohort N, as MessagePack strings in a row.
--   >N       A MessagePack map from each player of cohort N who moves to 1 for up or -1 for down.
--   seats    How many players have been given a seat. No seat is given twice, so no cohort can pass its size.
--   size     The rule `cohort` as it was at the first seat.
--   token    Identifies this league's moves in PENDING, which pending_moves.lua describes.
--
-- A cohort's standings are worked out from its players' places in the league. That takes time in proportion to its
-- size, however many cohorts there are, and there is no index to keep in step. A row has a player and a score.
-- uses: order

cohorts = {}

-- Nil for a player without a seat.
function cohorts.of(league, player)
  return tonumber(redis.call('HGET', COHORTS[league], '=' .. player))
end

function cohorts.count(league)
  local seats, size = unpack(redis.call('HMGET', COHORTS[league], 'seats', 'size'))
  return seats and math.ceil(seats / size) or 0
end

-- Some of the players may have no score, as after a ban.
function cohorts.players(league, cohort)
  return {cmsgpack.unpack(redis.call('HGET', COHORTS[league], '#' .. cohort) or '')}
end

function cohorts.moves(league, cohort)
  local packed = redis.call('HGET', COHORTS[league], '>' .. cohort)
  return packed and cmsgpack.unpack(packed) or {}
end

-- Returns a function that says whether one row comes before another. Only with `lists_ties` are tied rows in order.
function cohorts.row_order(league, lists_ties)
  local positions, needs_positions = {}, lists_ties or TIES == 'first' or order.key_of ~= nil
  local function position(row)
    if not positions[row] then
      -- A write gets here after its first change, when it may no longer refuse an index that is out of step.
      local is_indexed, found = pcall(order.position, league, row.player)
      positions[row] = is_indexed and found or math.huge
    end
    return positions[row]
  end
  return function(row, other)
    if SCORE_DECIDES_FIRST and row.score ~= other.score then return (row.score > other.score) == DESCENDING end
    return needs_positions and position(row) < position(other)
  end
end

-- A row for each of the players who has a score, best first.
function cohorts.sorted_rows(league, players, lists_ties)
  local rows, found = {}, players[1] and redis.call('ZMSCORE', SCORES[league], unpack(players))
  for i = 1, #players do
    if found[i] then rows[#rows + 1] = {player = players[i], score = tonumber(found[i])} end
  end
  table.sort(rows, cohorts.row_order(league, lists_ties))
  return rows
end

-- Whether the row at `at`, from 1, ties with the one before.
local function is_tied(league, rows, at)
  local row, before = rows[at], rows[at - 1]
  if TIES == 'first' or not (row and before) or row.score ~= before.score then return false end
  return not order.key_of
    or order.key_of(order.record(league, row.player)) == order.key_of(order.record(league, before.player))
end

cohorts.is_tied = is_tied

-- Returns the rank of the row at `at`, and the number of players ahead of it.
function cohorts.standing(league, rows, at)
  while is_tied(league, rows, at) do at = at - 1 end
  local rank = at
  for earlier = 2, TIES == 'dense' and at or 0 do
    if is_tied(league, rows, earlier) then rank = rank - 1 end
  end
  return rank, at - 1
end

-- Counts from 1. Nil if the player has no row.
function cohorts.place(rows, player)
  for at = 1, #rows do
    if rows[at].player == player then return at end
  end
end
