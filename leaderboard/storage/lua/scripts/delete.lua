#!lua flags=allow-oom
-- Deletes the current season and the keys of the board as a whole. Returns whether there was a board.
-- It leaves no record of itself: a repeat finds nothing to delete.
-- needs: layout permissions whole_board contents notify
-- keys: RULES DEADLINE BANS SCORES[] WRITERS OLD_WRITERS IDS OLD_IDS SEASONS MEMBERS MOVES REBUILDING
-- commands: EXISTS UNLINK

local found = redis.call('EXISTS', RULES, DEADLINE, BANS, SCORES[1]) > 0
empty_season()
redis.call('UNLINK', RULES, BANS, WRITERS, OLD_WRITERS, IDS, OLD_IDS, SEASONS, MEMBERS, MOVES, REBUILDING)
if found then notify() end
return cmsgpack.pack(found)
