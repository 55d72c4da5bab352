#!lua
-- Builds new standings in a staging sheet, step by step, then puts them in the board's place at once.
-- Extra keys: parked scores, then the staging sheet's set, index and notes.
--use board ties leagues numbers sheets once scoring emptying quietly

local staging = {set = KEYS[extra + 2], index = KEYS[extra + 3], notes = KEYS[extra + 4], changes = 0}
local PARTS = {'set', 'index', 'notes'}

-- The rows are player, score, ..., best first.
local function stage(rows)
  local room = board.cap and board.cap + call('SCARD', BANS) - call('ZCARD', staging.set) or #rows
  for i = 1, math.min(#rows, 2 * room), 2 do
    store(staging, rows[i], nil, rounded(rows[i + 1], math.abs(rows[i + 1])))
  end
  if staging.last then call('HSET', staging.notes, 'last', text(staging.last)) end
  for _, part in ipairs(PARTS) do call('PEXPIRE', staging[part], 600000) end
  return call('ZCARD', staging.set)
end

local function swap(sheet)
  local size = call('ZCARD', staging.set)
  if size ~= request.size or (ties and index.size(staging) ~= size) then refuse('STAGING_LOST') end
  sheet.expires, sheet.changes, sheet.touched = call('PEXPIRETIME', sheet.set), size, true
  -- Bans are looked at only now, so that one made during the merge holds too.
  for _, player in ipairs(call('SMEMBERS', BANS)) do
    local score = score_of(staging, player)
    if score then
      store(staging, player, score)
      call('HSETNX', PARKED, player, cmsgpack.pack({score}, {}))
      expire(PARKED, deadline_of(sheet))
    end
  end
  while board.cap and trim(staging, store_quietly) do end
  for _, part in ipairs(PARTS) do
    if sheet[part] then call('UNLINK', sheet[part]) end
    if sheet[part] and call('EXISTS', staging[part]) == 1 then call('RENAME', staging[part], sheet[part]) end
  end
  call('PERSIST', sheet.set)
  size = call('ZCARD', sheet.set)
  publish(sheet, 'batch', ',"count":' .. size)
  return size
end

return once(function()
  if hall then refuse('MERGE_INTO_GAME') end
  local sheet = destination()
  if call('ZCARD', sheet.set) > 0 and not request.replace then refuse('WOULD_REPLACE') end
  return request.rows and stage(request.rows) or swap(sheet)
end)
