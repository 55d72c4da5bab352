-- Publishes the events that the client wrote out in `request.events`, a map from channel to message.
-- needs: request
-- commands: PUBLISH

for channel in pairs(request.events) do
  if not redis.acl_check_cmd('PUBLISH', channel, '') then error({err = 'RANKTOP MAY_NOT PUBLISH'}) end
end

local function notify()
  for channel, message in pairs(request.events) do redis.call('PUBLISH', channel, message) end
end
