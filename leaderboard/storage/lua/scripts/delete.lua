#!lua flags=allow-oom
-- Deletes the current season and the keys of the board as a whole. Returns whether there was a board.
-- It leaves no record of itself: a repeat finds nothing to delete.
-- needs: layout permissions whole_board contents notify
-- keys: RULES DEADLINE BANS SCORES[] WRITERS OLD_WRITERS IDS OLD_IDS SEASONS CALENDAR MEMBERS MOVES
-- keys: PENDING STAYED CLAIMS CLAIMED REBUILDING LOCK RESTORED REPLACED DELETED
-- commands: EXISTS UNLINK SET

local found = redis.call('EXISTS', RULES, DEADLINE, BANS, SCORES[1]) > 0
-- The marker tells other writers not to put the rules back.
if found then redis.call('SET', DELETED, 1, 'PX', 86400000) end
empty_season()
redis.call('UNLINK', RULES, BANS, WRITERS, OLD_WRITERS, IDS, OLD_IDS, SEASONS, CALENDAR, MEMBERS, MOVES)
redis.call('UNLINK', PENDING, STAYED, CLAIMS, CLAIMED, REBUILDING, LOCK, RESTORED, REPLACED)
if found then notify() end
return cmsgpack.pack(found)
