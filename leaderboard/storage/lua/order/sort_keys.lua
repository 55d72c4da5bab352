-- The order where tie-breaks decide too. order.lua describes most of the functions.
--
-- A sort key is the score and then each tie-break, as bytes. Players tie when their keys are equal.
-- Unless SCORE_DECIDES_FIRST, the key starts with the record's `counted`. That is the number of counted rounds where
-- the lowest total wins, and the tier in a finished table, which scoring/finished.py describes.
--
-- INDEX has a member for each player: the sort key, ':', the stamp under first-come ties, and the id. All its scores
-- are 0, so it sorts as bytes, in the direction of the board's own set. Under dense ties, DISTINCT holds each sort key
-- that some player has.
-- uses: text shared_ties out_of_step records stamps? arrivals?

sort_keys = {}

local direction = DESCENDING and 1 or -1
local score_start = SCORE_DECIDES_FIRST and 1 or 3
local key_length = score_start + 7 + 8 * #TIEBREAKS
local id_start = key_length + (stamps and 10 or 2)

-- Eight bytes that sort as the numbers do: the double with its sign bit set, or a negative one with every bit flipped.
local function sortable(number)
  -- Adding 0 turns -0 into 0.
  if number >= 0 then return struct.pack('>d', -(number + 0)) end
  local high, low = struct.unpack('>I4I4', struct.pack('>d', number))
  return struct.pack('>I4I4', 0xffffffff - high, 0xffffffff - low)
end

local function key_of(record)
  if type(record) ~= 'table' then record = {score = record, values = {}} end
  if not record.sort_key then
    local key = sortable(record.score)
    if not SCORE_DECIDES_FIRST then key = struct.pack('>H', 0xffff - (record.counted or 0)) .. key end
    for i = 1, #TIEBREAKS do key = key .. sortable(direction * records.tiebreak(record.values, i)) end
    record.sort_key = key
  end
  return record.sort_key
end

local function sortable_stamp(set, player)
  return sortable(-direction * arrivals.time_of(stamps.stored(set, player) or '00000000000000'))
end

local function member_of(set, player, record)
  return key_of(record) .. ':' .. (stamps and sortable_stamp(set, player) or '') .. player
end

local function members_at(key, first, last)
  return redis.call(DESCENDING and 'ZREVRANGE' or 'ZRANGE', key, first, last)
end

-- The number of members ahead of the first that starts with `prefix`. With `through`, it also counts all that do.
local function count_ahead(key, prefix, through)
  if (through or false) ~= DESCENDING then prefix = prefix .. string.rep('\255', key_length - #prefix) .. ';' end
  if DESCENDING then return redis.call('ZLEXCOUNT', key, '[' .. prefix, '+') end
  return redis.call('ZLEXCOUNT', key, '-', '(' .. prefix)
end

sort_keys.key_of, sort_keys.member_of = key_of, member_of

function sort_keys.holds(set, player, record)
  return redis.call('ZSCORE', INDEX[set], member_of(set, player, record))
    and (not DISTINCT or redis.call('ZSCORE', DISTINCT[set], key_of(record)))
end

function sort_keys.count(set)
  return redis.call('ZCARD', INDEX[set])
end

-- `in_index` is the number ahead in the index, if the caller knows it. The set alone cannot order by `counted`.
function sort_keys.check_ahead(set, score, in_index)
  if not SCORE_DECIDES_FIRST then return end
  in_index = in_index or count_ahead(INDEX[set], sortable(score))
  if in_index ~= shared_ties.count_better(SCORES[set], text(score)) then out_of_step() end
end

-- It must not refuse a record that the index lacks: a cap ranks the player who drops off after the score is stored.
function sort_keys.rank(set, player, record)
  local position = stamps and player
    and redis.call(DESCENDING and 'ZREVRANK' or 'ZRANK', INDEX[set], member_of(set, player, record))
  return (position or count_ahead((DISTINCT or INDEX)[set], key_of(record), stamps and not player)) + 1
end

function sort_keys.position(set, player)
  local record = shared_ties.record(set, player)
  if not record then return false end
  return redis.call(DESCENDING and 'ZREVRANK' or 'ZRANK', INDEX[set], member_of(set, player, record)) or out_of_step()
end

sort_keys.first_with_rank = DISTINCT and function(set, rank)
  local key = members_at(DISTINCT[set], rank - 1, rank - 1)[1]
  return key and count_ahead(INDEX[set], key)
end

function sort_keys.players(set, first, last)
  local players = members_at(INDEX[set], first, last)
  for i = 1, #players do players[i] = string.sub(players[i], id_start) end
  return players
end

-- Each row must have the same score in the set, and the set must have as many players ahead of the first and the last.
-- Otherwise another program has moved someone in or out.
function sort_keys.rows(set, first, last)
  local members, sub, untied = members_at(INDEX[set], first, last), string.sub, {}
  -- Lua grows a table slowly, so these start as copies.
  local players, rows = {unpack(members)}, {unpack(members, 1, 2 * #members)}
  for i = 1, #members do players[i] = sub(members[i], id_start) end
  local scores, score, last_key = redis.call('ZMSCORE', SCORES[set], unpack(players)), nil, nil
  -- The first position that has the last row's score.
  local last_run = first
  for i = 1, #members do
    local member, last_score = members[i], score
    if scores[i] ~= scores[i - 1] then score = tonumber(scores[i]) or out_of_step() end
    local key = score == last_score and sub(member, 1, key_length)
    if not key or key ~= (last_key or sub(members[i - 1], 1, key_length)) then
      -- A positive score is cheaper to read from its key than to make a key of.
      if not (score > 0 and -struct.unpack('>d', member, score_start) == score)
        and sub(member, score_start, score_start + 7) ~= sortable(score)
      then
        out_of_step()
      end
      if key then untied[#untied + 1] = first + i - 1 else last_run = first + i - 1 end
    end
    rows[2 * i - 1], rows[2 * i], last_key = players[i], score, key
  end
  if last_run > first then sort_keys.check_ahead(set, score, last_run) end
  sort_keys.check_ahead(set, rows[2], first == 0 and 0)
  if first == 0 or stamps then return rows, first + 1, first, untied, players end
  local key = sub(members[1], 1, key_length)
  local ahead = count_ahead(INDEX[set], key)
  return rows, (DISTINCT and count_ahead(DISTINCT[set], key) or ahead) + 1, ahead, untied, players
end

-- Takes a line that has `above` players above it, and moves it up or down until it divides no tie.
function sort_keys.line_outside_ties(set, above, upward)
  local last_above, first_below = unpack(members_at(INDEX[set], above - 1, above))
  local key = string.sub(last_above, 1, key_length)
  if key ~= string.sub(first_below or '', 1, key_length) then return above end
  return count_ahead(INDEX[set], key, not upward)
end

-- Where `counted` decides first, a range of scores has a run of rows for each value of `counted`.
sort_keys.runs_between = not SCORE_DECIDES_FIRST and function(set, low, high)
  local runs, index = {}, INDEX[set]
  local best, worst = sortable(DESCENDING and high or low), sortable(DESCENDING and low or high)
  local member = members_at(index, 0, 0)[1]
  while member do
    local group = string.sub(member, 1, score_start - 1)
    local first, next_group = count_ahead(index, group .. best), count_ahead(index, group, true)
    runs[#runs + 1] = {first = first, length = math.max(0, count_ahead(index, group .. worst, true) - first)}
    member = members_at(index, next_group, next_group)[1]
  end
  return runs
end

-- Removes a key from DISTINCT if no player has it, and returns whether it did.
function sort_keys.prune_distinct(set, key)
  local is_unused = #key ~= key_length or redis.call('ZLEXCOUNT', INDEX[set], '[' .. key, '(' .. key .. ';') == 0
  if is_unused then redis.call('ZREM', DISTINCT[set], key) end
  return is_unused
end

local function remove(set, member)
  redis.call('ZREM', INDEX[set], member)
  if DISTINCT then sort_keys.prune_distinct(set, string.sub(member, 1, key_length)) end
end

function sort_keys.update(change)
  local set, player, old, new = change.set, change.player, change.old, change.new
  if old and new and key_of(old) == key_of(new) and not change.is_restamped then return end
  if old then remove(set, member_of(set, player, old)) end
  if not new then return stamps and stamps.forget(set, player) end
  if stamps then stamps.renew(change, stamps.stored(set, player)) end
  redis.call('ZADD', INDEX[set], '0', member_of(set, player, new))
  if DISTINCT then redis.call('ZADD', DISTINCT[set], '0', key_of(new)) end
end

function sort_keys.prune(set, member)
  local player = string.sub(member, id_start)
  local record = shared_ties.record(set, player)
  if record and member_of(set, player, record) == member then return false end
  remove(set, member)
  -- As in first_ties.lua, the stamp may belong to a later member of the same player.
  if stamps and string.sub(member, id_start - 8, id_start - 1) == sortable_stamp(set, player) then
    stamps.forget(set, player)
  end
  return true
end

-- When only the tie-breaks change, the new index takes the stamps of the old.
function sort_keys.add(set, player, record)
  sort_keys.update({set = set, player = player, new = record, stamp = false})
end
