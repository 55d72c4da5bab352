#!lua flags=no-writes
-- Follows each of `request.chains`, a log's number and a moment, back through one player's entries. It reads up to
-- `request.each` of a chain and `request.count` in all. Returns for each chain that it reached its entries, and the
-- moment to go on from, which is 0 at the end.
-- needs: begin_read entries
-- keys: LOG[]
-- commands: XRANGE

local found, left = {}, request.count
for i, chain in ipairs(request.chains) do
  local standings, moment, entries = chain[1], chain[2], {}
  while moment > 0 and left > 0 and #entries < request.each do
    local id = text(moment)
    local entry = redis.call('XRANGE', LOG[standings], id, id, 'COUNT', '1')[1]
    local back = entry and fields_of(entry).back or 0
    entries[#entries + 1], moment, left = entry, back > 0 and moment - back or 0, left - 1
  end
  found[i] = {packed_entries(standings, entries), moment}
  if left == 0 then break end
end
return cmsgpack.pack(found)
