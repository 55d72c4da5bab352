-- Refuses a user who would be denied a command halfway through a write. With `is_checked`, this writer has passed the
-- check of these commands before. Every writer must also be able to ban, so that a gap in the ACL shows at once.
-- `commands` stands in for the script's own, each of which has its number of arguments.

function permissions(is_checked, commands)
  if not redis.acl_check_cmd('PUBLISH', CHANNEL, '') then error({err = 'RANKTOP MAY_NOT PUBLISH'}) end
  if is_checked then return end
  for command, arity in string.gmatch(commands or COMMANDS .. ' SADD/2 SREM/2', '(%a+)/(%d)') do
    if not redis.acl_check_cmd(command, unpack({RULES, RULES, RULES, RULES}, 1, tonumber(arity))) then
      error({err = 'RANKTOP MAY_NOT ' .. command})
    end
  end
end
