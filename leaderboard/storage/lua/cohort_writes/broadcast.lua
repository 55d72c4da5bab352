-- There may be too many cohorts to tell each, so their subscribers also listen to the game's own name.
-- args: GAME_CHANNEL EVENT_START
-- commands: PUBLISH
if not redis.acl_check_cmd('PUBLISH', GAME_CHANNEL, '') then error({err = 'RANKTOP MAY_NOT PUBLISH'}) end

local broadcast_to_leagues = broadcast

function broadcast(kind, fields)
  broadcast_to_leagues(kind, fields)
  if kind == 'reset' or kind == 'expiry' then
    redis.call('PUBLISH', GAME_CHANNEL, EVENT_START .. '","type":"' .. kind .. '"' .. (fields or '') .. '}')
  end
end
