-- The checks that come before a write's first change: the user's permissions, and the board's lock.

-- Refuses a user who would be denied a command halfway through a write. Every writer must also be able to ban, so that
-- a gap in the ACL shows at once. `is_checked` says that this writer has passed the check of these commands before.
-- `commands` replaces the script's own list, in which each command has its number of arguments.
local function check_permissions(is_checked, commands)
  if not redis.acl_check_cmd('PUBLISH', CHANNEL, '') then error({err = 'RANKTOP MAY_NOT PUBLISH'}) end
  if is_checked then return end
  for command, arity in string.gmatch(commands or COMMANDS .. ' SADD/2 SREM/2', '(%a+)/(%d)') do
    if not redis.acl_check_cmd(command, unpack({RULES, RULES, RULES, RULES}, 1, tonumber(arity))) then
      error({err = 'RANKTOP MAY_NOT ' .. command})
    end
  end
end

-- A client holds the lock while it builds something from the board's scores. This refuses other clients' writes.
--
-- The holder's own writes carry its token in `request.lock`. Each of them renews the lock, which otherwise lapses.
-- A write with `request.passes` need not wait for a token that starts with that text.
-- A token that starts with 'log:' holds up only the scripts that depend on the history or take the lock.
local function check_lock()
  local holder = redis.call('GET', LOCK)
  if request.lock then
    if holder ~= request.lock then error({err = 'RANKTOP LOCK_LOST'}) end
    redis.call('PEXPIRE', LOCK, '10000')
  elseif holder then
    local passes = request.passes and string.find(holder, request.passes, 1, true) == 1
    if not passes and (NEEDS_LOG or string.sub(holder, 1, 4) ~= 'log:') then error({err = 'RANKTOP REBUILDING'}) end
  end
end

guards = {check_permissions = check_permissions, check_lock = check_lock}
