-- Who goes or went up and down. A guest may be in a zone, but only their own league can move them.
-- needs: members moved zone_moves
-- keys: MOVES STAYED
-- args: SEASON_END
-- constants: IS_CURRENT_SEASON
-- commands: HGET
local function is_guest(league, player)
  if IS_CURRENT_SEASON or redis.call('HGET', MOVES, 'due') == SEASON_END then
    return (league_of(player) or league) ~= league
  end
  local packed = redis.call('HGET', STAYED, player)
  return packed and cmsgpack.unpack(packed)[SEASON_END .. '/' .. league_name(league)]
end

-- Returns {player, 1 or -1, cohort} for each move in the `count` cohorts after `done`, and whether there are more.
local function list_moves(league, _done, _count)
  local moves, _, _, recorded = {}, shown_moves(league)
  for player, step in pairs(recorded or zone_moves(league, 1, -1)) do
    if not is_guest(league, player) then moves[#moves + 1] = {player, step, false} end
  end
  return moves, false
end
