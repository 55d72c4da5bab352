-- The first of `request.commands`, a map from command to arity, that the user may not run on KEYS[1]; else false.
-- Redis gives no code for a denial inside a script, so this script tells a denial from other failures.

for command, arity in pairs(request.commands) do
  if not redis.acl_check_cmd(command, unpack({KEYS[1], KEYS[1], KEYS[1], KEYS[1]}, 1, arity)) then
    return cmsgpack.pack(command)
  end
end
return cmsgpack.pack(false)
