#!lua flags=no-writes
-- One step of ZSCAN: {cursor, {player, score, ...}, stamps, sort keys, details}. The last three come only with
-- `request.whole`, and only where the board has them.
-- needs: begin_read standings rows shown

local cursor, rows = scan_shown(request.cursor, request.pattern, request.count)
if not request.whole then return cmsgpack.pack({cursor, rows, {}, false}) end

-- What `find` gives for each player. Empty if it gives false.
local function for_each(find)
  local found = {}
  for i = 1, #rows, 2 do
    local each = find(shown, rows[i], tonumber(rows[i + 1]))
    if not each then break end
    found[#found + 1] = each
  end
  return found
end

checked_size(shown)
return cmsgpack.pack({cursor, rows, for_each(stamp_of), details_of(shown, rows)})
