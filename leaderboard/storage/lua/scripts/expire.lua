#!lua flags=allow-oom
-- Sets the expiry to `request.milliseconds` from now, or clears it. It never reaches beyond what the rules keep.
-- needs: begin_write whole_board contents deadline clock broadcast ids
-- keys: SCORES[] BANNED_SCORES

local deadline = request.milliseconds
  and math.min(math.floor(clock()) + request.milliseconds, kept_until or math.huge)
if request.milliseconds == 0 then
  empty_season()
else
  board_deadline = deadline
  deadline = deadline or default_deadline
  expire(BANNED_SCORES, deadline)
  for standings = 1, standings_count do
    expire(SCORES[standings], deadline)
    touch(standings)
  end
end
broadcast('expiry', ',"expires":' .. (deadline and text(deadline / 1000) or 'null'))
local reply = cmsgpack.pack(true)
-- needs: end_write
