-- A past season's moves follow from its standings and rules as they were at its end. So before either changes, MOVED
-- records the moves: for each league's name, a MessagePack map from player to 1 for up or -1 for down.
-- uses: expiry leagues zones

local function record(league)
  if league >= HALL or redis.call('HEXISTS', MOVED, leagues.name(league)) == 1 then return end
  redis.call('HSET', MOVED, leagues.name(league), cmsgpack.pack(zones.moves(league, 1, -1)))
end

local function close(changed)
  -- The rest of a batch that began in this season counts towards its moves, unless a write has begun to settle them.
  if request.continues and redis.call('HGET', MOVES, 'due') == SEASON_END
    and redis.call('HEXISTS', MOVES, 'settling') == 0
  then
    for league in pairs(changed) do
      if league ~= HALL then
        redis.call('HSET', MOVES, league, cmsgpack.pack(zones.moves(league, league + 1, league - 1)))
        redis.call('HDEL', MOVED, leagues.name(league))
      end
    end
  end
  expiry.apply(MOVED, expiry.of_season())
end

past_moves = {record = record, close = close}
