-- Reads of the SHOWN standings that depend on their order.
-- uses: text layout order rows arithmetic records?

local calls, standings = {}, rows.standings

-- The row that lies `request.fraction` of the way down the standings.
function calls.random(size)
  return rows.window(SHOWN, size, math.floor(request.fraction * size), 1)
end

-- The score of the last row that has at least `request.percentile` percent of the rows at or behind it, or false.
function calls.percentile(size)
  local at_or_behind, rows_field = math.max(1, math.ceil(arithmetic.rounded(size * request.percentile / 100, size))), 5
  return rows.window(SHOWN, size, math.max(0, size - at_or_behind), 1)[rows_field][2] or false
end

-- The position of the first row with `request.rank`, or the size if there is none.
function calls.position_of_rank(size)
  if size == 0 or not standings.first_with_rank then return math.min(request.rank - 1, size) end
  return standings.first_with_rank(SHOWN, request.rank) or size
end

-- The rank that a newcomer with `request.score` and any `request.values` would take.
function calls.rank_for(size)
  local has_record = records and SHOWN <= LAST_PLAYED
  local record = has_record and {score = request.score, values = request.values, counted = 1} or request.score
  -- In a finished table, the newcomer ties with the best row that has this score in the first tier.
  if FIRST_TIER then record.counted, record.values = FIRST_TIER, {[TIEBREAKS[1]] = 0} end
  return size == 0 and 1 or standings.rank(SHOWN, nil, record)
end

-- For each of `request.players` who has a score: {player, score, ...}, their ranks, and their records.
function calls.places()
  local found, ranks = {}, {}
  for _, player in ipairs(request.players) do
    local record = standings.checked_record(SHOWN, player)
    if record then
      local score, count = order.score_in(record), #ranks + 1
      if order.check_ahead then order.check_ahead(SHOWN, score) end
      found[2 * count - 1], found[2 * count], ranks[count] = player, score, standings.rank(SHOWN, player, record)
    end
  end
  return {found, ranks, records and records.of_rows(SHOWN, found) or false}
end

-- `request.count` of the rows with scores from `request.low` to `request.high`, after the first `request.first`.
-- Returns a window for each unbroken run of such rows.
function calls.between(size)
  local low, high, key = request.low, request.high, SCORES[SHOWN]
  local runs = standings.runs_between and standings.runs_between(SHOWN, low, high) or {{
    first = order.count_better(key, text(DESCENDING and high or low)),
    length = redis.call('ZCOUNT', key, text(low), text(high)),
  }}
  local windows, to_skip, wanted = {}, request.first, request.count
  for _, run in ipairs(runs) do
    local count = math.min(wanted, run.length - to_skip)
    if count > 0 then windows[#windows + 1] = rows.window(SHOWN, size, run.first + to_skip, count) end
    to_skip, wanted = math.max(0, to_skip - run.length), wanted - math.max(0, count)
  end
  return windows
end

layout()
return cmsgpack.pack(calls[CALL](standings.checked_size(SHOWN)))
