#!lua
-- Replaces the rules that the client read with `request.rules`.
-- `request.fixed` names a changed rule that cannot change under existing scores, if there is one.
-- needs: begin_write whole_board contents notify
-- keys: RULES SCORES[] MOVES REBUILDING
-- commands: ZCARD UNLINK SET

if request.fixed and holds_scores() then error({err = 'RANKTOP HOLDS_SCORES ' .. request.fixed}) end
if request.cap and redis.call('ZCARD', SCORES[1]) > request.cap then error({err = 'RANKTOP OVER_CAP'}) end
if request.key_taken then error({err = 'RANKTOP KEY_TAKEN'}) end

if request.fixed then redis.call('UNLINK', MOVES) end
-- Calls wait for the new index from this moment, and not only from the first step of its build.
if request.needs_index then redis.call('SET', REBUILDING, 1, 'PX', 5000) end
redis.call('SET', RULES, request.rules)
notify()
local reply = cmsgpack.pack(true)
-- needs: end_write
