-- Each player's own league. MEMBERS has its name, but a move from the end of a season may be due.
-- uses: leagues due_moves? pending_moves?

-- Nil for a newcomer.
local function own(player)
  local moved_to = pending_moves and leagues.named((pending_moves.due(player)))
  local league = moved_to or leagues.named(redis.call('HGET', MEMBERS, player))
  return due_moves and due_moves.target(player, league) or league
end

-- The player's own league, unless their only score is in another.
local function with_score(player)
  local league = own(player)
  if league and redis.call('ZSCORE', SCORES[league], player) then return league end
  for other = LEAGUE_COUNT, 1, -1 do
    if redis.call('ZSCORE', SCORES[other], player) then return other end
  end
  return league
end

-- A newcomer who is staged in a league makes it their own only at the changeover.
local function join(player, league)
  redis.call('HSET', IS_STAGED and NEWCOMERS or MEMBERS, player, leagues.name(league))
end

members = {own = own, with_score = with_score, in_season = IS_CURRENT_SEASON and own or with_score, join = join}
