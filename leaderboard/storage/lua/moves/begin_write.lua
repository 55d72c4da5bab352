-- The first write of a later season settles the moves that are due.
-- STAYED remembers the guests who were in a zone: for each, a MessagePack map whose keys are END/LEAGUE.
-- needs: members
-- keys: MEMBERS MOVES STAYED
-- commands: HGET HSET UNLINK

if due_moves then
  local settled = {}
  for league = 1, league_count do
    for player in pairs(moves_from(league)) do
      settled[player] = league_name(league_of(player))
      if (stored_league_of(player) or league) ~= league then
        local zones = cmsgpack.unpack(redis.call('HGET', STAYED, player) or cmsgpack.pack({}))
        zones[redis.call('HGET', MOVES, 'due') .. '/' .. league_name(league)] = true
        redis.call('HSET', STAYED, player, cmsgpack.pack(zones))
      end
    end
  end
  for player, name in pairs(settled) do redis.call('HSET', MEMBERS, player, name) end
  redis.call('UNLINK', MOVES)
  due_moves = false
end
