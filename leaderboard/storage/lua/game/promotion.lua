-- Notes the moves of the current season, and settles the previous season's. due_moves.lua describes them.
-- STAYED remembers the guests who were in a zone: for each, a MessagePack map whose keys are END/LEAGUE.
-- uses: expiry leagues zones due_moves wide_zones?

local function note_guest(player, league)
  local stays = cmsgpack.unpack(redis.call('HGET', STAYED, player) or cmsgpack.pack({}))
  stays[redis.call('HGET', MOVES, 'due') .. '/' .. leagues.name(league)] = true
  redis.call('HSET', STAYED, player, cmsgpack.pack(stays))
end

-- Leagues are settled from the lowest up. Returns the number of moves.
local function settle_league(league)
  local moves, above = due_moves.from(league), due_moves.from(league + 1)
  local players, fields, has_left_above = {}, {}, false
  for player in pairs(moves) do players[#players + 1] = player end
  for i, own in ipairs(players[1] and redis.call('HMGET', MEMBERS, unpack(players)) or {}) do
    local player = players[i]
    if (leagues.named(own) or league) ~= league then
      note_guest(player, league)
    else
      fields[#fields + 1], fields[#fields + 2] = player, leagues.name(moves[player])
      -- A player who was also a guest in the next league's zone must not move a second time.
      if moves[player] > league and above[player] then
        note_guest(player, league + 1)
        above[player], has_left_above = nil, true
      end
    end
  end
  if fields[1] then redis.call('HSET', MEMBERS, unpack(fields)) end
  if has_left_above then redis.call('HSET', MOVES, league + 1, cmsgpack.pack(above)) end
  redis.call('HDEL', MOVES, league)
  return #players
end

-- The first write of a later season settles the moves. Where there are many, it settles some, marks MOVES as
-- 'settling' and refuses, and the client repeats the write at once.
local function settle()
  if not due_moves.is_due then return end
  local count = 0
  for league = 1, LEAGUE_COUNT do
    if count >= 2000 then
      redis.call('HSET', MOVES, 'settling', '')
      error({err = 'RANKTOP SETTLING'})
    end
    count = count + settle_league(league)
  end
  redis.call('UNLINK', MOVES)
  due_moves.is_due = false
end

-- Notes the moves of each league that changed. Scores that expire before the season ends move nobody.
local function close(changed)
  for league in pairs(changed) do
    if league ~= HALL then
      if not (wide_zones and wide_zones.amend(league)) then
        redis.call('HSET', MOVES, 'due', SEASON_END, league, cmsgpack.pack(zones.moves(league, league + 1, league - 1)))
      end
      local deadline = expiry.of(league)
      expiry.apply(MOVES, deadline and deadline < tonumber(SEASON_END) and deadline or nil)
    end
  end
end

promotion = {settle = settle, close = close}
