-- keys: MEMBERS
-- commands: HSET HDEL
local function set_league(player, name)
  redis.call('HSET', MEMBERS, player, name)
end

-- Makes the player a newcomer again.
local function forget_league(player)
  redis.call('HDEL', MEMBERS, player)
end
