-- DISTINCT holds each sort key that some player has.
-- keys: INDEX[] DISTINCT[]
-- commands: ZSCORE ZADD ZREM ZLEXCOUNT

local has_member = has_entry
local insert_member = insert_entry
local remove_member = remove_entry

-- Returns whether no player has the key.
local function forget_if_unused(standings, key)
  local is_unused = #key ~= key_length or redis.call('ZLEXCOUNT', INDEX[standings], '[' .. key, '(' .. beyond(key)) == 0
  if is_unused then redis.call('ZREM', DISTINCT[standings], key) end
  return is_unused
end

function has_entry(standings, player, record)
  return has_member(standings, player, record) and redis.call('ZSCORE', DISTINCT[standings], sort_key(record))
end

function insert_entry(standings, player, record)
  insert_member(standings, player, record)
  redis.call('ZADD', DISTINCT[standings], '0', sort_key(record))
end

function remove_entry(standings, member)
  remove_member(standings, member)
  forget_if_unused(standings, string.sub(member, 1, key_length))
end
