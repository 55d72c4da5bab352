#!lua flags=allow-oom
-- Puts staged keys in the place of a whole board. After the declared keys come pairs of a staged key and its target,
-- one for each item of `request.staged`; and then the `request.old_count` keys that the board may have had.
-- RESTORED holds `request.token` for a while, which tells a repeat that it is one.
-- needs: request
-- keys: RESTORED RULES DELETED LOCK
-- commands: GET SET UNLINK RENAME PERSIST PEXPIREAT ZCARD

if redis.call('GET', RESTORED) == request.token then
  -- Store it again, so that a WAIT after this repeat has a write to wait for.
  redis.call('SET', RESTORED, request.token, 'PX', 300000)
  return cmsgpack.pack(true)
end
-- needs: layout lock notify sizes

for _, command in ipairs({'SET', 'UNLINK', 'RENAME', 'PERSIST', 'PEXPIREAT'}) do
  local has_one_argument = command == 'UNLINK' or command == 'PERSIST'
  if not redis.acl_check_cmd(command, unpack({RULES, RULES}, 1, has_one_argument and 1 or 2)) then
    error({err = 'RANKTOP MAY_NOT ' .. command})
  end
end
local before_old = #KEYS - request.old_count
local before_staged = before_old - 2 * #request.staged
for i, staged in ipairs(request.staged) do
  if size_of(KEYS[before_staged + 2 * i - 1], staged.type) ~= staged.size then
    error({err = 'RANKTOP STAGING_LOST'})
  end
end
for i = 1, request.old_count do
  -- ZCARD fails on a key of another type, which must never be overwritten.
  local is_standings = i <= request.standings_count
  if is_standings and redis.call('ZCARD', KEYS[before_old + i]) > 0 and not request.replace then
    error({err = 'RANKTOP WOULD_REPLACE'})
  end
end

for i = before_old + 1, #KEYS do redis.call('UNLINK', KEYS[i]) end
for i, staged in ipairs(request.staged) do
  local target = KEYS[before_staged + 2 * i]
  redis.call('RENAME', KEYS[before_staged + 2 * i - 1], target)
  if staged.expires then redis.call('PEXPIREAT', target, staged.expires) else redis.call('PERSIST', target) end
end
if request.rules ~= '' then
  redis.call('SET', RULES, request.rules)
  redis.call('UNLINK', DELETED)
elseif redis.call('UNLINK', RULES) == 1 then
  -- The marker tells other writers not to put the rules back.
  redis.call('SET', DELETED, 1, 'PX', 86400000)
end
redis.call('UNLINK', LOCK)
redis.call('SET', RESTORED, request.token, 'PX', 300000)
notify()
return cmsgpack.pack(true)
