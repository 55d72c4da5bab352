#!lua flags=allow-oom
-- Deletes the current season and every extra key. It leaves no retry record; a repeat finds nothing.
-- `request` is the owner's own {channel, head}. Returns whether there was a board.
--use board ties leagues sheets once emptying

check_layout()
check_permissions(true)
check_whole()
local found = call('EXISTS', RULES, DEADLINE, BANS, sheets[1].set) > 0
empty_season()
call('UNLINK', RULES, WRITERS, OLD_WRITERS, BANS, unpack(KEYS, extra + 1))
if found then
  publish_everywhere('delete')
  if hall then publish(request, 'delete') end
end
return cmsgpack.pack(found)
