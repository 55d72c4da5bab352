-- args: CHANNEL EVENT_START
-- commands: PUBLISH

-- `fields` is JSON text that starts with a comma. EVENT_START stops inside the quotes of the board's name.
local function publish(_standings, kind, fields)
  redis.call('PUBLISH', CHANNEL, EVENT_START .. '","type":"' .. kind .. '"' .. (fields or '') .. '}')
end
