-- The first write of a later season settles the moves that are due.
-- needs: members
-- keys: MEMBERS MOVES
-- commands: HSET UNLINK

if due_moves then
  local settled = {}
  for league = 1, league_count do
    for player in pairs(moves_from(league)) do settled[player] = league_name(league_of(player)) end
  end
  for player, name in pairs(settled) do redis.call('HSET', MEMBERS, player, name) end
  redis.call('UNLINK', MOVES)
  due_moves = false
end
