#!lua flags=allow-oom
-- Empties one season. The current one forgets callers' ids as well.
-- needs: begin_write whole_board reset broadcast
-- keys: IDS OLD_IDS
-- constants: IS_CURRENT_SEASON
-- commands: UNLINK

reset_season()
if IS_CURRENT_SEASON then redis.call('UNLINK', IDS, OLD_IDS) end
broadcast('reset')
local reply = cmsgpack.pack(true)
-- needs: end_write
