#!lua
-- One step of bringing the cohorts of the league `request.standings` in line with its scores and the rules.
-- With `request.seats` it seats those whom another program has added. Otherwise it works out the moves of
-- `request.count` cohorts anew. Returns the next cursor.
-- needs: begin_write changes
-- keys: SCORES[]
-- commands: ZSCAN
local league, cursor, rows = request.standings, '0', {}
if request.seats then
  cursor, rows = unpack(redis.call('ZSCAN', SCORES[league], request.cursor, 'COUNT', 300))
else
  local done, total = tonumber(request.cursor), cohort_count(league)
  for cohort = done + 1, math.min(done + request.count, total) do note_change(league, cohort, 0) end
  if done + request.count < total then cursor = text(done + request.count) end
end
for i = 1, #rows, 2 do
  if not cohort_of(league, rows[i]) then note_change(league, seat(league, rows[i]), 1) end
end
touch(league)
local reply = cmsgpack.pack({cursor = cursor})
-- needs: end_write
