-- The index of first-come ties has a member for each player: the stamp, and then the id. Its scores are negated where
-- the highest wins, so the best always comes first, and equal ones sort by stamp.
-- needs: record stamps
-- keys: INDEX[]
-- constants: DESCENDING
-- commands: ZSCORE ZCARD ZREM ZADD

-- From a score to the index's, or back.
local function index_score(score)
  return DESCENDING and 0 - score or score
end

local function member_of(standings, player)
  return (stored_stamp(standings, player) or '') .. player
end

local function player_in(member)
  local stamp_length = 14
  return string.sub(member, stamp_length + 1)
end

local function index_holds(standings, player, score)
  return tonumber(redis.call('ZSCORE', INDEX[standings], member_of(standings, player))) == index_score(score)
end

local function index_size(standings)
  return redis.call('ZCARD', INDEX[standings])
end

local function update_index(standings, player, old, new)
  if old then redis.call('ZREM', INDEX[standings], member_of(standings, player)) end
  if not new then return forget_stamp(standings, player) end
  redis.call('ZADD', INDEX[standings], text(index_score(new)), restamp(standings, player) .. player)
end

-- Gives a player a new stamp, though their score stays.
local function reindex(standings, player, record)
  update_index(standings, player, score_in(record), score_in(record))
end

-- The next three repair an index; dense/index.lua describes them.

local function prune_entry(standings, member, score)
  -- A player whom another program removed, and who came back, has a second member. The stamp belongs to that one.
  local player = player_in(member)
  local is_latest = member == member_of(standings, player)
  if is_latest and score_of(standings, player) == index_score(score) then return false end
  redis.call('ZREM', INDEX[standings], member)
  if is_latest then forget_stamp(standings, player) end
  return true
end

local function add_entry(standings, player, score)
  restored_stamps[standings] = stored_stamp(standings, player)
  update_index(standings, player, score, score)
end

local function complete_index(_standings) end
