#!lua flags=allow-oom
-- Sets the expiry to `request.milliseconds` from now or to the time `request.at`, or clears it.
-- It is stored as given, since `keep` may grow, but no season outlasts what the rules keep.
-- needs: begin_write whole_board contents deadline clock broadcast ids
-- keys: BANNED_SCORES ARRIVALS

if request.at and request.at <= clock() then error({err = 'RANKTOP PASSED'}) end
local deadline = request.at or request.milliseconds and math.floor(clock()) + request.milliseconds
if request.milliseconds == 0 then
  empty_season()
else
  board_deadline = deadline
  if default_deadline then deadline = math.min(deadline or math.huge, default_deadline) end
  expire(BANNED_SCORES, deadline)
  expire(ARRIVALS, deadline)
  for standings = 1, standings_count do
    for _, key in ipairs(keys_of(standings)) do expire(key, deadline) end
    touch(standings)
  end
end
if deadline and kept_until then deadline = math.min(deadline, kept_until) end
broadcast('expiry', ',"expires":' .. (deadline and text(deadline / 1000) or 'null'))
local reply = cmsgpack.pack(true)
-- needs: end_write
