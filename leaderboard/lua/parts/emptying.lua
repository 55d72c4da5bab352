-- Calls that act on a whole board or game. Extra key 1: the scores of banned players.

local PARKED = KEYS[extra + 1]

local function check_whole()
  if hall and named then refuse('WHOLE_GAME') end
  -- Fails on a key of another type, which must never be overwritten.
  for _, sheet in ipairs(sheets) do call('ZCARD', sheet.set) end
end

local function empty_season()
  for _, sheet in ipairs(sheets) do
    call('UNLINK', sheet.set)
    if ties then call('UNLINK', sheet.index, sheet.notes) end
  end
  call('UNLINK', DEADLINE, PARKED)
  if season then call('ZREM', board.SEASONS, season.label) end
  if hall and board.live then call('UNLINK', board.MOVES) end
end

local function publish_everywhere(kind, fields)
  for _, sheet in ipairs(sheets) do publish(sheet, kind, fields) end
end
