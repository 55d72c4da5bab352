#!lua
-- Builds new standings in a staging set, step by step, then puts them in the board's place at once.
-- Extra keys: parked scores, then the staging set.
--use board ties leagues numbers sheets once scoring emptying

local STAGING = KEYS[extra + 2]

return once(function()
  if hall then refuse('MERGE_INTO_GAME') end
  local sheet = destination()
  if call('ZCARD', sheet.set) > 0 and not request.replace then refuse('WOULD_REPLACE') end
  if request.rows then
    -- The rows are score, player, ..., best first.
    local rows, any_banned = request.rows, call('EXISTS', BANS) == 1
    if #rows > 0 then call('ZADD', STAGING, unpack(rows)) end
    for i = 2, any_banned and #rows or 0, 2 do
      if call('SISMEMBER', BANS, rows[i]) == 1 then call('ZREM', STAGING, rows[i]) end
    end
    if board.cap then call('ZREMRANGEBYRANK', STAGING, desc and 0 or board.cap, desc and -board.cap - 1 or -1) end
    call('PEXPIRE', STAGING, 600000)
    return call('ZCARD', STAGING)
  end
  local size = call('ZCARD', STAGING)
  if size ~= request.size then refuse('STAGING_LOST') end
  sheet.expires, sheet.changes, sheet.touched = call('PEXPIRETIME', sheet.set), size, true
  call('UNLINK', sheet.set, PARKED)
  if ties then
    call('UNLINK', sheet.index, sheet.notes)
    call('SET', REBUILDING, 1, 'PX', 5000)
  end
  if size > 0 then
    call('RENAME', STAGING, sheet.set)
    call('PERSIST', sheet.set)
  end
  publish(sheet, 'batch', ',"count":' .. size)
  return size
end)
