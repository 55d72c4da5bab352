-- keys: MEMBERS
-- commands: HSET
local function set_league(player, name)
  redis.call('HSET', MEMBERS, player, name)
end
