-- Refuses a user who would be denied a command halfway through a write.
-- The full list is checked at a writer's first write, and again whenever it runs a script with another list.
-- Every writer must also be able to ban, so that a gap in the ACL shows at once and not at the first ban.
-- needs: replay
-- keys: RULES
-- args: CHANNEL
-- constants: COMMANDS COMMANDS_DIGEST
-- commands: SADD SREM

if not redis.acl_check_cmd('PUBLISH', CHANNEL, '') then error({err = 'RANKTOP MAY_NOT PUBLISH'}) end
if not last_write or string.sub(last_write, 21, 28) ~= COMMANDS_DIGEST then
  for command, arity in string.gmatch(COMMANDS, '(%a+)/(%d)') do
    if not redis.acl_check_cmd(command, unpack({RULES, RULES, RULES, RULES}, 1, tonumber(arity))) then
      error({err = 'RANKTOP MAY_NOT ' .. command})
    end
  end
end
