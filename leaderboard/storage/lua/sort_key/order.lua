-- The index is the order.
-- needs: standings
-- keys: SCORES[] INDEX[]
-- constants: DESCENDING
-- commands: ZCARD ZRANK ZREVRANK ZRANGE ZREVRANGE

local function members_at(index, first, last)
  return redis.call(DESCENDING and 'ZREVRANGE' or 'ZRANGE', index, first, last)
end

-- Unlike the other indexes, this one does not look at the leader, whose record it would have to read.
function checked_size(standings)
  local size = redis.call('ZCARD', SCORES[standings])
  if size > 0 and index_size(standings) ~= size then out_of_step() end
  return size
end

function checked_record(standings, player)
  local record = record_of(standings, player)
  if record and not has_entry(standings, player, record) then out_of_step() end
  return record
end

-- `in_index` is their number in the index, if the caller knows it.
function check_players_ahead(standings, score, in_index)
  in_index = in_index or count_ahead(INDEX[standings], sortable(score))
  if in_index ~= count_better(SCORES[standings], text(score)) then out_of_step() end
end

local function rank_of_key(standings, key)
  return count_ahead(INDEX[standings], key) + 1
end

function rank_of(standings, _player, record)
  return rank_of_key(standings, sort_key(record))
end

-- Returns the rank of the row at `position`, whose sort key is `key`, and the number of players ahead of it.
local function standing_at(standings, _position, key)
  local ahead = count_ahead(INDEX[standings], key)
  return ahead + 1, ahead
end

local function newcomers_key(standings, score, values)
  return sort_key(standings > last_played and score or {score = score, values = values or empty, counted = 1})
end

function rank_for_newcomer(standings, score, values)
  return rank_of_key(standings, newcomers_key(standings, score, values))
end

function position_of(standings, player)
  local score = score_of(standings, player)
  if not score then return false end
  local member = member_of(standings, player, load_summary(standings, player, score))
  return redis.call(DESCENDING and 'ZREVRANK' or 'ZRANK', INDEX[standings], member) or out_of_step()
end

function players_at(standings, first, last)
  local players = members_at(INDEX[standings], first, last)
  for i = 1, #players do players[i] = string.sub(players[i], id_start) end
  return players
end

function line_outside_ties(standings, above, upward)
  local last_above, first_below = unpack(members_at(INDEX[standings], above - 1, above))
  local key = string.sub(last_above, 1, key_length)
  if key ~= string.sub(first_below or '', 1, key_length) then return above end
  return (upward and count_ahead or count_through)(INDEX[standings], key)
end

function sort_key_of(standings, player, score)
  return make_sort_key(load_summary(standings, player, score))
end
