-- The way of one score: route, fold, order and publish.
-- needs: route fold announce
-- constants: DEFAULT_MODE

-- Stores a submitted score with all that follows from it. Returns the ranks after and before.
local function set_score(standings, player, old, new, increment)
  return announce('score', standings, player, old, new, increment)
end

-- `options` may have mode, only_existing and league. Returns the new record, or nil if the player was passed over;
-- the new rank; the old record and rank; and the league and season.
local function apply_score(player, amount, options)
  local standings, league, season = route(player, options.league)
  open(standings)
  local old = checked_record(standings, player)
  if options.only_existing and not old then return nil, nil, nil, nil, league, season end
  local new, increment = fold_record(options.mode or DEFAULT_MODE, old, amount)
  local rank, old_rank = set_score(standings, player, old, new, increment)
  return new, rank, old, old_rank, league, season
end
