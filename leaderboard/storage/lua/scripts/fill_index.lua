#!lua
-- One step of adding the entries that a tie index lacks. It is safe beside writers, and returns as prune_index does.
-- It walks the standings, so that players whose order of arrival is unknown keep the order that they had.
-- needs: begin_write rebuilding index changes
-- keys: SCORES[]

local standings, first, mended = request.standings, tonumber(request.cursor), false
local rows = slice(SCORES[standings], first, first + 499)
for i = 1, #rows, 2 do
  local player, score = rows[i], tonumber(rows[i + 1])
  if not index_holds(standings, player, score) then
    add_entry(standings, player, score)
    mended = true
  end
end
if #rows == 0 then
  mended = not pcall(checked_size, standings)
  complete_index(standings)
  touch(standings)
end
local reply = cmsgpack.pack({cursor = #rows > 0 and text(first + 500) or '0', mended = mended})
-- needs: end_write
