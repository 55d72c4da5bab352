#!lua
-- One step of bringing a sheet's derived data back in line with its set. Each step leaves alone what is
-- right, so it is safe beside writers. Scanning steps return their next cursor.
--use board ties leagues numbers sheets once

local STEP = 500
local sheet, cursor = sheets[request.sheet], request.cursor
local steps = {}

local function touch()
  sheet.expires, sheet.changes, sheet.touched = call('PEXPIRETIME', sheet.set), 0, true
end

-- Writers and readers that find the index out of step wait while this flag lives.
local function hold()
  call('SET', board.REBUILDING, 1, 'PX', 5000)
end

function steps.prune()
  hold()
  local found = call('ZSCAN', sheet.index, cursor, 'COUNT', STEP)
  for i = 1, #found[2], 2 do
    local member, indexed = found[2][i], found[2][i + 1]
    if ties == 'first' then
      local player = string.sub(member, index.STAMP + 1)
      if score_of(sheet, player) ~= index.oriented(tonumber(indexed)) then
        call('ZREM', sheet.index, member)
        call('HDEL', sheet.notes, '=' .. player)
      end
    elseif call('ZCOUNT', sheet.set, indexed, indexed) == 0 then
      call('ZREM', sheet.index, member)
      call('HSET', sheet.notes, 'players', -1)
    end
  end
  return found[1]
end

-- Walks the standings, so that players whose order of arrival is unknown keep the order they had.
function steps.fill()
  hold()
  local first = tonumber(cursor)
  local rows = slice(sheet.set, first, first + STEP - 1)
  for i = 1, #rows, 2 do
    local player, score = rows[i], tonumber(rows[i + 1])
    if not index.holds(sheet, player, score) then
      if ties == 'first' then
        index.update(sheet, player, score, score)
      else
        call('ZADD', sheet.index, text(score), text(score))
        call('HSET', sheet.notes, 'players', -1)
      end
    end
  end
  if sheet.last then call('HSET', sheet.notes, 'last', text(sheet.last)) end
  if #rows > 0 then return text(first + STEP) end
  if ties == 'dense' then call('HSET', sheet.notes, 'players', call('ZCARD', sheet.set)) end
  if call('EXISTS', sheet.set) == 1 then touch() else call('UNLINK', sheet.index, sheet.notes) end
  return '0'
end

function steps.release()
  call('UNLINK', board.REBUILDING)
  return '0'
end

function steps.union()
  if not hall then refuse('NOT_A_GAME') end
  local command = {'ZUNIONSTORE', hall.set, leagues}
  for i = 1, leagues do command[3 + i], command[4 + leagues + i] = sheets[i].set, text(sheets[i].weight or 1) end
  command[4 + leagues] = 'WEIGHTS'
  table.insert(command, 'AGGREGATE')
  table.insert(command, board.game == 'sum' and 'SUM' or desc and 'MAX' or 'MIN')
  for _, each in ipairs(sheets) do
    call('ZCARD', each.set)
    each.expires, each.changes = call('PEXPIRETIME', each.set), 0
  end
  if ties then hold() end
  for _, each in ipairs(sheets) do each.touched = each ~= hall and each.expires ~= -2 end
  hall.touched = call(unpack(command)) > 0
  publish(hall, 'batch', ',"count":' .. call('ZCARD', hall.set))
  return '0'
end

-- ZUNIONSTORE adds in binary, which would split 0.1 + 0.2 from 0.3.
function steps.round()
  if ties then hold() end
  local found = call('ZSCAN', sheet.set, cursor, 'COUNT', STEP)
  for i = 1, #found[2], 2 do
    local score = tonumber(found[2][i + 1])
    local exact = math.abs(score) < MAX and rounded(score, math.abs(score)) or score
    if exact ~= score then call('ZADD', sheet.set, text(exact), found[2][i]) end
  end
  return found[1]
end

return once(steps[request.step])
