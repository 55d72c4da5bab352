-- Who belongs to which league of a game.
--
-- Each write notes in MOVES who would go up and down if the season ended now. MOVES does not expire
-- with the season, so the next write, however late, can settle it, and readers can foresee the result.

local game = hall and {}
if hall then
  local MEMBERS, MOVES = board.MEMBERS, board.MOVES

  function game.league_named(name)
    for i = 1, leagues do
      if sheets[i].league == name then return sheets[i], i end
    end
  end

  local due
  local function due_moves()
    if due == nil then
      local ends = board.promote and board.live and call('HGET', MOVES, 'due')
      due = ends and tonumber(ends) <= season.from and {} or false
      for i = 1, due and leagues or 0 do
        local moves = call('HGET', MOVES, i)
        due[i] = moves and cmsgpack.unpack(moves) or {}
      end
    end
    return due
  end

  -- Nil for a newcomer.
  function game.league_of(player)
    local own, number = game.league_named(call('HGET', MEMBERS, player))
    for i, moves in ipairs(due_moves() or {}) do
      if moves[player] and (number or i) == i then return sheets[moves[player]] end
    end
    return own
  end

  -- Where to look for a player: their own league, unless their only score is in another.
  function game.sheet_of(player)
    local own = game.league_of(player)
    if own and score_of(own, player) then return own end
    for i = leagues, 1, -1 do
      if score_of(sheets[i], player) then return sheets[i] end
    end
    return own
  end

  -- How many go up and down. Neither zone passes the middle, and a tie across its line stays put.
  function game.zones(sheet)
    local _, number = game.league_named(sheet.league)
    if not (number and board.promote) then return 0, 0 end
    local size = call('ZCARD', sheet.set)
    local up = number < leagues and math.min(board.promote, math.ceil(size / 2)) or 0
    local down = number > 1 and math.min(board.promote, math.floor(size / 2)) or 0
    if ties ~= 'first' and up > 0 and up < size then
      up = count_better(sheet.set, tonumber(slice(sheet.set, up, up)[2]))
    end
    if ties ~= 'first' and down > 0 then
      local safe = slice(sheet.set, size - down - 1, size - down - 1)[2]
      down = size - count_better(sheet.set, tonumber(safe)) - call('ZCOUNT', sheet.set, safe, safe)
    end
    return up, down
  end

  function game.note_moves(sheet, expires)
    local _, number = game.league_named(sheet.league)
    if not (number and board.promote and board.live) then return end
    local moves, up, down = {}, game.zones(sheet)
    local function send(first, last, to)
      local first_come = ties == 'first'
      local command = desc and not first_come and 'ZREVRANGE' or 'ZRANGE'
      for _, member in ipairs(call(command, first_come and sheet.index or sheet.set, first, last)) do
        moves[first_come and string.sub(member, index.STAMP + 1) or member] = to
      end
    end
    if up > 0 then send(0, up - 1, number + 1) end
    if down > 0 then send(-down, -1, number - 1) end
    call('HSET', MOVES, 'due', text(season.till), number, cmsgpack.pack(moves))
    -- Scores that are deleted before the season ends move nobody.
    if expires and expires < season.till then call('PEXPIREAT', MOVES, text(expires)) else call('PERSIST', MOVES) end
  end

  function game.settle_moves()
    if not due_moves() then return end
    local settled = {}
    for _, moves in ipairs(due) do
      for player in pairs(moves) do settled[player] = game.league_of(player).league end
    end
    for player, league in pairs(settled) do call('HSET', MEMBERS, player, league) end
    call('UNLINK', MOVES)
    due = false
  end
end
