#!lua
-- One step of removing the entries of a tie index that do not match its set. It is safe beside writers.
-- Returns the next cursor, and whether anything was wrong.
-- needs: begin_write rebuilding index pruned
-- commands: ZSCAN

local cursor, entries = unpack(redis.call('ZSCAN', pruned_key(request.standings), request.cursor, 'COUNT', 500))
local mended = false
for i = 1, #entries, 2 do
  mended = prune_entry(request.standings, entries[i], tonumber(entries[i + 1])) or mended
end
local reply = cmsgpack.pack({cursor = cursor, mended = mended})
-- needs: end_write
