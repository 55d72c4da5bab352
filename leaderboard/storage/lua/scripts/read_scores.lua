-- Reads of the SHOWN scores that need no tie index.
-- uses: clock layout shown arithmetic

local calls = {}

-- The number of players, the time to live and, with `request.timed`, the server's time.
function calls.summary()
  return {size = shown.size(), ttl = shown.time_to_live(), now = request.timed and clock()}
end

-- The number of players with scores from `request.low` to `request.high`.
function calls.count_between()
  return shown.count(request.low, request.high)
end

-- {low, high, count} for each of `request.buckets` equal ranges from `request.low` to `request.high`, which default to
-- the board's own. Only the last range includes its upper end.
function calls.histogram()
  local lowest, highest = shown.range()
  local low, high = request.low or lowest or request.high, request.high or highest or request.low
  if not low or low > high or not (lowest or request.low and request.high) then return {} end
  local buckets, from, largest = {}, low, math.max(math.abs(low), math.abs(high))
  local width = high / request.buckets - low / request.buckets
  for i = 1, request.buckets do
    local is_last = i == request.buckets
    local to = is_last and high or arithmetic.rounded(low + width * i, largest)
    -- A range that is too narrow to divide has fewer buckets.
    if is_last or to > from and to < high then
      buckets[#buckets + 1], from = {from, to, shown.count(from, to, not is_last)}, to
    end
  end
  return buckets
end

layout()
return cmsgpack.pack(calls[CALL]())
