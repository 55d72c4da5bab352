-- Writes that concern a board, or one of its seasons, as a whole.
-- uses: text clock write order expiry broadcasts rules sets contents log? losses?

local calls = {}

-- Stores new rules, or without `request.rules` only checks them.
-- `request.fixed` names a changed rule that cannot change under existing scores, if there is one.
-- With `request.resumes`, the new rules are ones that had vanished, so the moves and history kept under them stay.
function calls.create()
  contents.check_whole_board()
  rules.check_channels()
  if request.fixed and contents.holds_scores() then
    error({err = request.fixed == 'values' and 'RANKTOP HOLDS_VALUES' or 'RANKTOP HOLDS_SCORES ' .. request.fixed})
  end
  if request.cap and redis.call('ZCARD', SCORES[1]) > request.cap then error({err = 'RANKTOP OVER_CAP'}) end
  if request.key_taken then error({err = 'RANKTOP KEY_TAKEN'}) end
  if not request.rules then return end
  if request.fixed and not request.resumes then
    -- The board has no scores, and its earlier moves and submissions would not fit the new rules.
    redis.call('UNLINK', MOVES, CALENDAR)
    for set = 1, log and LAST_PLAYED or 0 do redis.call('UNLINK', unpack(log.keys_of(set))) end
  end
  rules.store()
end

-- The last step of a conversion: stores the new rules, and works out this season's moves under them.
-- Unlike create(), it is assembled for the new rules.
function calls.convert()
  rules.check_channels()
  for set = 1, SET_COUNT do
    local is_in_step, size = pcall(order.checked_size, set)
    if not is_in_step then error({err = 'RANKTOP WRITTEN_MEANWHILE'}) end
    if size > 0 then sets.touch(set) end
  end
  redis.call('UNLINK', MOVES, REBUILDING)
  rules.store()
end

-- Puts back rules that have vanished, unless the board was deleted on purpose. Returns whether it did.
function calls.restore_rules()
  rules.check_channels()
  if redis.call('EXISTS', DELETED) == 1 then return false end
  rules.store()
  return true
end

-- Empties the season. The current one forgets callers' ids as well.
function calls.reset()
  contents.check_whole_board()
  broadcasts.check()
  contents.reset()
  if IS_CURRENT_SEASON then redis.call('UNLINK', IDS, OLD_IDS) end
  broadcasts.publish('reset', '')
end

-- Sets the expiry to `request.milliseconds` from now or to the time `request.at`, or clears it.
-- The expiry is stored as given, since `keep` may grow, but no season outlasts what the rules keep.
function calls.expire()
  contents.check_whole_board()
  broadcasts.check()
  if request.at and request.at <= clock() then error({err = 'RANKTOP PASSED'}) end
  local deadline = request.at or request.milliseconds and math.floor(clock()) + request.milliseconds
  if request.milliseconds == 0 then
    contents.empty()
  else
    expiry.board = deadline
    if losses then losses.note_expiry(deadline) end
    deadline = expiry.of_season()
    expiry.apply(BANNED_SCORES[1], deadline)
    expiry.apply(ARRIVALS, deadline)
    for set = 1, SET_COUNT do
      for _, key in ipairs(contents.keys_of(set)) do expiry.apply(key, deadline) end
      sets.touch(set)
    end
  end
  deadline = deadline and math.min(deadline, SEASON_EXPIRY or deadline)
  broadcasts.publish('expiry', ',"expires":' .. (deadline and text(deadline / 1000) or 'null'))
end

-- Makes a sorted set ranktop's, as a score would. foreign_sets.lua describes the marks.
function calls.adopt()
  sets.touch(1)
end

-- Frees the batch's id `request.id`.
function calls.forget_batch()
  for _, key in ipairs({IDS, OLD_IDS}) do redis.call('HDEL', key, request.id, 'origin:' .. request.id) end
end

return write(function() return calls[CALL]() ~= false end)
