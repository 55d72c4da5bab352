#!lua
-- Stores new rules, or without `request.rules` only checks them.
-- `request.fixed` names a changed rule that cannot change under existing scores, if there is one.
-- With `request.resumes`, they are rules that had vanished, so what was kept under them stays.
-- needs: begin_write whole_board reset store_rules
-- keys: SCORES[] MOVES CALENDAR
-- commands: ZCARD UNLINK

if request.fixed and holds_scores() then
  error({err = request.fixed == 'values' and 'RANKTOP HOLDS_VALUES' or 'RANKTOP HOLDS_SCORES ' .. request.fixed})
end
if request.cap and redis.call('ZCARD', SCORES[1]) > request.cap then error({err = 'RANKTOP OVER_CAP'}) end
if request.key_taken then error({err = 'RANKTOP KEY_TAKEN'}) end

if request.rules then
  if request.fixed and not request.resumes then
    redis.call('UNLINK', MOVES, CALENDAR)
    forget_submissions()
  end
  store_rules()
end
local reply = cmsgpack.pack(true)
-- needs: end_write
