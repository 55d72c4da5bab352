-- Goes before a whole script, for a client that is on a test clock. The script then sees a time that is the offset
-- ahead of the server's, and so do the expiries that it reads and sets.
-- commands: GET SET PEXPIREAT
local redis = (function(server)
  local offset = tonumber(server.call('GET', 'ranktop:test-clock')) or 0
  local function unshifted(time) return string.format('%.0f', math.max(1, time - offset)) end
  local function shifted_command(command, ...)
    local first, second, option, time = ...
    if command == 'PEXPIREAT' then return server.call('PEXPIREAT', first, unshifted(second)) end
    if command == 'SET' and option == 'PXAT' then return server.call('SET', first, second, option, unshifted(time)) end
    local reply = server.call(command, ...)
    if command == 'PEXPIRETIME' and reply > 0 then return reply + offset end
    if command ~= 'TIME' then return reply end
    local now = reply[1] * 1e6 + reply[2] + offset * 1e3
    return {string.format('%.0f', math.floor(now / 1e6)), string.format('%.0f', now % 1e6)}
  end
  return setmetatable({call = shifted_command}, {__index = server})
end)(redis)
