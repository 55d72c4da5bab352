-- The order under first-come ties, where only the score decides. order.lua describes the functions.
--
-- INDEX has a member for each player: the stamp, and then the id. Its scores are negated where the highest wins, so
-- the best always comes first, and equal scores sort by stamp.
-- uses: text shared_ties out_of_step stamps

first_ties = {}

local score_in, id_start = shared_ties.score_in, 15

-- From a score to the index's, or back.
local function index_score(score)
  return DESCENDING and 0 - score or score
end

local function member_of(set, player)
  return (stamps.stored(set, player) or '') .. player
end

function first_ties.holds(set, player, record)
  return tonumber(redis.call('ZSCORE', INDEX[set], member_of(set, player))) == index_score(score_in(record))
end

function first_ties.count(set)
  return redis.call('ZCARD', INDEX[set])
end

function first_ties.check_ahead(set, score)
  local in_index = redis.call('ZCOUNT', INDEX[set], '-inf', '(' .. text(index_score(score)))
  if in_index ~= shared_ties.count_better(SCORES[set], text(score)) then out_of_step() end
end

function first_ties.position(set, player)
  return redis.call('ZRANK', INDEX[set], member_of(set, player))
end

function first_ties.rank(set, player, record)
  if player then return first_ties.position(set, player) + 1 end
  return redis.call('ZCOUNT', INDEX[set], '-inf', text(index_score(score_in(record)))) + 1
end

function first_ties.players(set, first, last)
  local players = redis.call('ZRANGE', INDEX[set], first, last)
  for i = 1, #players do players[i] = string.sub(players[i], id_start) end
  return players
end

-- Each row must have the same score in the set, and the set must have as many players ahead of the first and the last.
-- Otherwise another program has moved someone in or out.
function first_ties.rows(set, first, last)
  local rows = redis.call('ZRANGE', INDEX[set], first, last, 'WITHSCORES')
  for i = 1, #rows, 2 do
    rows[i], rows[i + 1] = string.sub(rows[i], id_start), index_score(tonumber(rows[i + 1]))
    if tonumber(redis.call('ZSCORE', SCORES[set], rows[i])) ~= rows[i + 1] then out_of_step() end
  end
  first_ties.check_ahead(set, rows[2])
  if rows[#rows] ~= rows[2] then first_ties.check_ahead(set, rows[#rows]) end
  return rows, first + 1, first
end

function first_ties.update(change)
  local set, player, old, new = change.set, change.player, score_in(change.old), score_in(change.new)
  if old == new and not change.is_restamped then return end
  local present = stamps.stored(set, player)
  if present then redis.call('ZREM', INDEX[set], present .. player) end
  if not new then return stamps.forget(set, player) end
  redis.call('ZADD', INDEX[set], text(index_score(new)), stamps.renew(change, present) .. player)
end

function first_ties.prune(set, member, score)
  -- A player whom another program removed, and who came back, may have two members. The stamp is the later one's.
  local player = string.sub(member, id_start)
  local is_latest = member == member_of(set, player)
  if is_latest and tonumber(redis.call('ZSCORE', SCORES[set], player)) == index_score(score) then return false end
  redis.call('ZREM', INDEX[set], member)
  if is_latest then stamps.forget(set, player) end
  return true
end

function first_ties.add(set, player, record)
  first_ties.update({set = set, player = player, new = record, stamp = false})
end
