#!lua flags=no-writes
-- Up to `count` entries of the log `standings`, for each of `request.ranges`. They run from the id `first` to `last`,
-- or with `request.newest_first` the other way.
-- needs: begin_read entries
-- keys: LOG[]
-- commands: XRANGE XREVRANGE

local pages = {}
for i, range in ipairs(request.ranges) do
  local key = LOG[range.standings]
  pages[i] = packed_entries(range.standings, request.newest_first
    and redis.call('XREVRANGE', key, range.last, range.first, 'COUNT', range.count)
    or redis.call('XRANGE', key, range.first, range.last, 'COUNT', range.count))
end
return cmsgpack.pack(pages)
