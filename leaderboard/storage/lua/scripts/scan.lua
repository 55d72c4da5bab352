#!lua flags=no-writes
-- One step of ZSCAN: {cursor, {player, score, ...}, stamps}. The stamps come only with `request.stamped`, and only
-- where the tie rule has them.
-- needs: begin_read standings order
-- keys: SCORES[]
-- commands: ZSCAN

local cursor, rows = unpack(redis.call('ZSCAN', SCORES[shown], request.cursor, 'MATCH', request.pattern, 'COUNT', 1000))
local stamps = {}
if request.stamped then
  checked_size(shown)
  for i = 1, #rows, 2 do
    local stamp = stamp_of(shown, rows[i])
    if not stamp then break end
    stamps[#stamps + 1] = stamp
  end
end
return cmsgpack.pack({cursor, rows, stamps})
