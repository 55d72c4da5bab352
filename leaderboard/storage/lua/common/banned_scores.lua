-- The scores that a ban has put aside. Each is two lists with an item for each sorted set, false where the player
-- had no score: the records, and their stamps.
-- keys: BANNED_SCORES
-- commands: HGET HSET HDEL

-- Nil if there are none.
local function load_banned_scores(player)
  local packed = redis.call('HGET', BANNED_SCORES, player)
  if packed then return cmsgpack.unpack(packed) end
end

local function save_banned_scores(player, ...)
  redis.call('HSET', BANNED_SCORES, player, cmsgpack.pack(...))
end

-- Returns whether there were any.
local function forget_banned_scores(player)
  return redis.call('HDEL', BANNED_SCORES, player) == 1
end
