-- The way of a score on a board where its time matters, or that has more stages than common/score.lua.
-- needs: arrival windows
-- constants: DEFAULT_MODE

-- Each player's latest submission in this call. A submission has standings, player, row, mode, only_existing and
-- moment. Other parts add `at` and `arrival` if it is backdated, and `held` and `shown_record` in a freeze.
local receipts = {}

local function record_to_fold(standings, submitted)
  return checked_record(standings, submitted.player)
end

local function fold_into(_standings, submitted, old)
  return fold_record(submitted.mode, old, submitted.row)
end

-- Returns the first four results of apply_score(). Every set is folded before any changes, since a fold may refuse.
local function apply_submitted(submitted)
  local first, player, olds, news, increments = submitted.standings, submitted.player, {}, {}, {}
  for standings = first, first + window_count - 1 do
    open(standings)
    olds[standings] = record_to_fold(standings, submitted)
    if submitted.only_existing and not olds[first] then return nil end
    news[standings], increments[standings] = fold_into(standings, submitted, olds[standings])
  end
  arrival = submitted.arrival or submitted.moment
  local rank, old_rank = set_score(first, player, olds[first], news[first], increments[first])
  for standings = first + 1, first + window_count - 1 do
    set_score(standings, player, olds[standings], news[standings], increments[standings])
  end
  return news[first], rank, olds[first], old_rank
end

function apply_score(player, amount, options)
  local standings, league, season = route(player, options.league)
  local submitted = {
    standings = standings, player = player, row = amount, mode = options.mode or DEFAULT_MODE,
    only_existing = options.only_existing, moment = next_moment(standings),
  }
  local new, rank, old, old_rank = apply_submitted(submitted)
  receipts[player] = (new or not submitted.only_existing) and submitted or nil
  return new, rank, old, old_rank, league, season
end
