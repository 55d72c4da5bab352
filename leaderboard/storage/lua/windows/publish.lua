-- Only the score's own window and the current one have events.
-- needs: windows
-- args: CHANNEL
-- commands: PUBLISH

function publish(standings, kind, fields)
  local start = windows[standings].event_start
  if start then redis.call('PUBLISH', CHANNEL, start .. '","type":"' .. kind .. '"' .. (fields or '') .. '}') end
end
