-- The scores that a ban has put aside. Each is two lists with an item for each sorted set, false where the player
-- had no score: the records, and their stamps.
-- needs: standings
-- keys: BANNED_SCORES
-- commands: HGET HSET HDEL

local banned_key = BANNED_SCORES

-- Selects this set's hash for the functions below, and returns the set's index in the lists.
local function banned_slot(standings)
  return standings
end

-- Nil if there are none.
local function load_banned_scores(player)
  local packed = redis.call('HGET', banned_key, player)
  if packed then return cmsgpack.unpack(packed) end
end

local function save_banned_scores(player, ...)
  redis.call('HSET', banned_key, player, cmsgpack.pack(...))
end

-- Returns whether there were any.
local function forget_banned_scores(player)
  return redis.call('HDEL', banned_key, player) == 1
end

-- Saves lists that may have gaps, or forgets the player if no score is left in them.
local function update_banned_scores(player, scores, stamps)
  local has_any = false
  for standings = 1, standings_count do
    scores[standings], stamps[standings] = scores[standings] or false, stamps[standings] or false
    has_any = has_any or scores[standings]
  end
  if has_any then save_banned_scores(player, scores, stamps) else forget_banned_scores(player) end
end
