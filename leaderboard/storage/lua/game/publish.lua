-- Each league, and the hall, has a channel of its own.
-- needs: leagues
-- args: LEAGUE_CHANNEL_START EVENT_START
-- commands: PUBLISH

local function check_channel_of(name)
  if not redis.acl_check_cmd('PUBLISH', LEAGUE_CHANNEL_START .. name, '') then
    error({err = 'RANKTOP MAY_NOT PUBLISH'})
  end
end

local function check_channel(standings)
  check_channel_of(league_name(standings))
end

-- `fields` is JSON text that starts with a comma. EVENT_START stops inside the quotes of the game's name.
local function publish_as(name, kind, fields)
  local name_and_quote = string.sub(cjson.encode(name), 2)
  local event = EVENT_START .. '/' .. name_and_quote .. ',"type":"' .. kind .. '"' .. (fields or '') .. '}'
  redis.call('PUBLISH', LEAGUE_CHANNEL_START .. name, event)
end

-- `_player` is given with the event of one player's change.
local function publish(standings, kind, fields, _player)
  publish_as(league_name(standings), kind, fields)
end
