#!lua flags=allow-oom
-- The last step of a conversion: stores the new rules, and works out this season's moves under them.
-- Unlike `create`, it is assembled for the new rules.
-- needs: begin_write standings changes store_rules
-- keys: MOVES REBUILDING
-- commands: UNLINK

for standings = 1, standings_count do
  local in_step, size = pcall(checked_size, standings)
  if not in_step then error({err = 'RANKTOP WRITTEN_MEANWHILE'}) end
  if size > 0 then touch(standings) end
end
redis.call('UNLINK', MOVES, REBUILDING)
store_rules()
local reply = cmsgpack.pack(true)
-- needs: end_write
