#!lua flags=no-writes
-- {low, high, count} for each of `request.buckets` equal ranges from `request.low` to `request.high`, which default to
-- the board's own. Only the last range includes its upper end.
-- needs: begin_read shown
local lowest, highest = shown_range()
local low, high = request.low or lowest or request.high, request.high or highest or request.low
if not low or low > high or not (lowest or request.low and request.high) then return cmsgpack.pack({}) end
local buckets, from, largest = {}, low, math.max(math.abs(low), math.abs(high))
local width = high / request.buckets - low / request.buckets
for i = 1, request.buckets do
  local is_last = i == request.buckets
  local to = is_last and high or rounded(low + width * i, largest)
  -- A range that is too narrow to divide has fewer buckets.
  if is_last or to > from and to < high then
    buckets[#buckets + 1], from = {from, to, count_shown(from, to, not is_last)}, to
  end
end
return cmsgpack.pack(buckets)
