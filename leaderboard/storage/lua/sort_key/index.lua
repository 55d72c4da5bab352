-- The index has a member for each player: the sort key, ':', and the id. All its scores are 0, so it sorts as bytes.
-- needs: sort_key
-- keys: INDEX[]
-- constants: DESCENDING
-- commands: ZSCORE ZCARD ZREM ZADD ZLEXCOUNT

local id_start = key_length + 2

local function member_of(_standings, player, record)
  return sort_key(record) .. ':' .. player
end

local highest_end = string.rep('\255', key_length) .. ';'

-- Sorts after every member that starts with `prefix`, and before any other that follows them.
local function beyond(prefix)
  return prefix .. string.sub(highest_end, #prefix + 1)
end

-- The number of members that are better than all those which start with `prefix`.
local function count_ahead(index, prefix)
  if DESCENDING then return redis.call('ZLEXCOUNT', index, '(' .. beyond(prefix), '+') end
  return redis.call('ZLEXCOUNT', index, '-', '(' .. prefix)
end

-- As count_ahead(), with those members themselves.
local function count_through(index, prefix)
  if DESCENDING then return redis.call('ZLEXCOUNT', index, '[' .. prefix, '+') end
  return redis.call('ZLEXCOUNT', index, '-', '(' .. beyond(prefix))
end

local function has_entry(standings, player, record)
  return redis.call('ZSCORE', INDEX[standings], member_of(standings, player, record))
end

local function insert_entry(standings, player, record)
  redis.call('ZADD', INDEX[standings], '0', member_of(standings, player, record))
end

local function remove_entry(standings, member)
  redis.call('ZREM', INDEX[standings], member)
end

local function index_holds(standings, player, score)
  return has_entry(standings, player, load_summary(standings, player, score))
end

local function index_size(standings)
  return redis.call('ZCARD', INDEX[standings])
end

-- The next three repair an index; dense/index.lua describes them.

local function prune_entry(standings, member, _score)
  local player = string.sub(member, id_start)
  local score = score_of(standings, player)
  if score and member_of(standings, player, load_summary(standings, player, score)) == member then return false end
  remove_entry(standings, member)
  return true
end

local function add_entry(standings, player, score)
  insert_entry(standings, player, load_summary(standings, player, score))
end

local function complete_index(_standings) end
