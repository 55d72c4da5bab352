-- Steps that bring indexes, seats and moves in line with the scores and the rules. They are safe beside writers.
-- Most work on the set `request.set` from `request.cursor`, and return the next cursor.
-- uses: text write order sets bans cohorts? seating? past_moves?

local calls, set = {}, request.set

-- While this flag lives, calls that find the index out of step wait and do not fail.
local function note_rebuilding()
  redis.call('SET', REBUILDING, 1, 'PX', 5000)
end

local function prune(key, prune_member)
  note_rebuilding()
  local cursor, entries = unpack(redis.call('ZSCAN', key, request.cursor, 'COUNT', 500))
  local mended = false
  for i = 1, #entries, 2 do mended = prune_member(set, entries[i], tonumber(entries[i + 1])) or mended end
  return {cursor = cursor, mended = mended}
end

-- Removes the entries of a tie index that do not match its set.
function calls.prune_index()
  return prune(INDEX[set], order.prune)
end

function calls.prune_distinct()
  return prune(DISTINCT[set], order.prune_distinct)
end

-- Adds the entries that a tie index lacks. It walks the standings, so that players whose order of arrival is unknown
-- keep the order that they had.
function calls.fill_index()
  note_rebuilding()
  local first, mended = tonumber(request.cursor), false
  local rows = order.slice(SCORES[set], first, first + 499)
  for i = 1, #rows, 2 do
    local record = RECORDS and order.record(set, rows[i]) or tonumber(rows[i + 1])
    if not order.holds(set, rows[i], record) then
      order.add(set, rows[i], record)
      mended = true
    end
  end
  if #rows == 0 then
    mended = not pcall(order.checked_size, set)
    if order.end_repair then order.end_repair(set) end
    sets.touch(set)
  end
  return {cursor = #rows > 0 and text(first + 500) or '0', mended = mended}
end

-- Calls stop waiting, and whatever follows from the order is worked out anew.
function calls.end_repair()
  for each = 1, SET_COUNT do
    if redis.call('ZCARD', SCORES[each]) > 0 then sets.touch(each) end
  end
  redis.call('UNLINK', REBUILDING)
  return true
end

-- With `request.seats`, it seats the players whom another program has added to the league. Otherwise it works out
-- the moves of `request.count` cohorts anew.
function calls.regroup()
  local cursor, rows = '0', {}
  if request.seats then
    cursor, rows = unpack(redis.call('ZSCAN', SCORES[set], request.cursor, 'COUNT', 300))
  else
    local done, total = tonumber(request.cursor), cohorts.count(set)
    for cohort = done + 1, math.min(done + request.count, total) do seating.note_change(set, cohort, 0) end
    if done + request.count < total then cursor = text(done + request.count) end
  end
  for i = 1, #rows, 2 do
    if not cohorts.of(set, rows[i]) then seating.note_change(set, seating.seat(set, rows[i]), 1) end
  end
  sets.touch(set)
  return {cursor = cursor}
end

-- Stores what a game's season would otherwise work out from rules that are about to change: who moved at its end, and
-- which league each score that a ban has put aside belongs to.
function calls.pin_season()
  for league = 1, past_moves and LEAGUE_COUNT or 0 do past_moves.record(league) end
  local cursor, fields = unpack(redis.call('HSCAN', BANNED_SCORES[1], request.cursor, 'COUNT', 300))
  for i = 1, #fields, 2 do bans.save(1, fields[i], bans.load(1, fields[i])) end
  return {cursor = cursor}
end

return write(calls[CALL])
