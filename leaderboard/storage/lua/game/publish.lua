-- Each league, and the hall, has a channel of its own.
-- needs: leagues
-- args: LEAGUE_CHANNEL_START EVENT_START
-- commands: PUBLISH

local function check_channel(standings)
  if not redis.acl_check_cmd('PUBLISH', LEAGUE_CHANNEL_START .. league_name(standings), '') then
    error({err = 'RANKTOP MAY_NOT PUBLISH'})
  end
end

-- `fields` is JSON text that starts with a comma. EVENT_START stops inside the quotes of the game's name.
local function publish(standings, kind, fields)
  local name = league_name(standings)
  local name_and_quote = string.sub(cjson.encode(name), 2)
  local event = EVENT_START .. '/' .. name_and_quote .. ',"type":"' .. kind .. '"' .. (fields or '') .. '}'
  redis.call('PUBLISH', LEAGUE_CHANNEL_START .. name, event)
end
