-- Changing a sheet: open it, store scores, publish. close_sheets then mends what Redis loses.

local function open(sheet)
  if sheet.expires then return sheet end
  if ties then
    local size = call('ZCARD', sheet.set)
    if size > 0 then index.check(sheet, size) else call('UNLINK', sheet.index, sheet.notes) end
  end
  sheet.expires, sheet.changes = call('PEXPIRETIME', sheet.set), 0
  return sheet
end

if ties == 'dense' then
  function index.update(sheet, _, old, new)
    if old and call('ZCOUNT', sheet.set, text(old), text(old)) == 0 then call('ZREM', sheet.index, text(old)) end
    if new then call('ZADD', sheet.index, text(new), text(new)) end
    if not (old and new) then call('HINCRBY', sheet.notes, 'players', new and 1 or -1) end
  end
elseif ties then
  function index.update(sheet, player, old, new, stamp)
    if old then call('ZREM', sheet.index, index.member(sheet, player)) end
    if not new then return call('HDEL', sheet.notes, '=' .. player) end
    if not stamp then
      -- Microseconds, so that a stamp kept during a ban still sorts before later ones.
      local last = sheet.last or math.max(tonumber(call('HGET', sheet.notes, 'last') or 0), math.floor(clock() * 1000))
      sheet.last = last + 1
      stamp = format('%014x', sheet.last)
    end
    call('HSET', sheet.notes, '=' .. player, stamp)
    call('ZADD', sheet.index, text(index.oriented(new)), stamp .. player)
  end
end

-- `old` is nil for a newcomer and `new` for a removal. `by` is an increment that gives `new` exactly.
local function store(sheet, player, old, new, by, stamp)
  if old == new then return end
  if by then
    call('ZINCRBY', sheet.set, text(by), player)
  elseif new then
    call('ZADD', sheet.set, text(new), player)
  else
    call('ZREM', sheet.set, player)
  end
  if ties then index.update(sheet, player, old, new, stamp) end
  sheet.changes = sheet.changes + 1
end

local function publish(sheet, kind, fields)
  call('PUBLISH', sheet.channel, sheet.head .. kind .. '"' .. (fields or '') .. '}')
end

-- Stores one score and publishes it. Returns the ranks after and before.
local function announce(kind, sheet, player, old, new, by, stamp)
  local before = old and rank_of(sheet, player, old)
  if old == new then return before, before end
  store(sheet, player, old, new, by, stamp)
  local after = new and rank_of(sheet, player, new)
  local fields = ',"player":%s,"score":%d,"rank":%d,"previous_score":%d,"previous_rank":%d'
  if old and new and old % 1 == 0 and new % 1 == 0 and old * old + new * new < 1e36 then
    fields = format(fields, cjson.encode(player), new, after, old, before)
  else
    local function json(number)
      return number and number - number == 0 and text(number) or 'null'
    end
    fields = string.gsub(fields, '%%d', '%%s')
    fields = format(fields, cjson.encode(player), json(new), json(after), json(old), json(before))
  end
  publish(sheet, kind, fields)
  return after, before
end

local function expire(key, at)
  if at then call('PEXPIREAT', key, text(at)) else call('PERSIST', key) end
end

local function store_deadline(at)
  if at then call('SET', DEADLINE, text(at), 'PXAT', text(at)) else call('UNLINK', DEADLINE) end
  stored_deadline = at
end

-- When an open sheet expires. Its own TTL wins; Redis drops that with the last member.
local function deadline_of(sheet)
  if sheet.expires > 0 then return sheet.expires end
  return sheet.expires == -2 and stored_deadline or season and season.expires or nil
end

local function close_sheets()
  for i = 1, #sheets do
    local sheet = sheets[i]
    if sheet.expires and (sheet.changes > 0 or sheet.touched) then
      local at = deadline_of(sheet)
      if at and (at ~= sheet.expires or sheet.touched) then expire(sheet.set, at) end
      if not hall and at ~= (stored_deadline or season and season.expires or nil) then store_deadline(at) end
      if ties then
        if sheet.last then call('HSET', sheet.notes, 'last', text(sheet.last)) end
        if call('EXISTS', sheet.set) == 0 then call('UNLINK', sheet.index, sheet.notes) end
        expire(sheet.index, at)
        expire(sheet.notes, at)
      end
      local played = season and (sheet.changes > 0 or call('EXISTS', sheet.set) == 1)
      if played and call('ZADD', board.SEASONS, text(season.ends), season.label) == 1 and season.forget then
        call('ZREMRANGEBYSCORE', board.SEASONS, '-inf', text(season.forget))
      end
      if hall then game.note_moves(sheet, at) end
      call('HINCRBY', WRITERS, sheet.counter or '#', sheet.changes == 1 and '1' or text(sheet.changes))
    end
  end
end
