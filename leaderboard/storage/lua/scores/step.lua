-- One step of a batch, whose rows are applied all or not at all. The client has checked that they fit the rules.
--
-- `request.players` and `request.amounts` have an item for each row, and so may `details` and `modes`. The request's
-- mode, league and only_existing are those of every row. With `request.sides`, each two rows are the sides of a match.
-- Details that have nothing but a round come as the round's name, which is quicker to unpack.
-- On a rated board with history, `request.rating_changes` has a further detail for the log entry of each row.
-- uses: scores replays? rounds? cohort_promotion? bulk? plain_batch?

step = {}

local players = request.players
for row, change in ipairs(request.rating_changes or {}) do request.details[row].change = change end

local function score_at(row)
  local details = request.details and request.details[row] or nil
  local score = {
    row = row, player = players[row], amount = tonumber(request.amounts[row]), league = request.league,
    details = type(details) == 'string' and {round = details} or details,
    mode = request.modes and request.modes[row] or request.mode, set = nil, changes = nil,
  }
  if request.only_existing then score.only_existing = true end
  return score
end

-- For each row, 1 if a ban rules it out. A match counts for both sides or for neither.
function step.banned_rows()
  local banned = redis.call('EXISTS', BANS) == 1 and redis.call('SMISMEMBER', BANS, unpack(players)) or {}
  for row = 1, HAS_MEMBERS and #banned or 0 do
    banned[row] = math.max(banned[row], redis.call('SISMEMBER', BANS, MEMBER_MARK .. request.details[row].member))
  end
  for row = 1, request.sides and #banned or 0 do
    banned[row] = math.max(banned[row], banned[row + 2 * (row % 2) - 1])
  end
  return banned
end

-- Returns the planned scores of the rows `first` to `last`, and the reply if the client must send them again.
function step.plan(banned, first, last)
  local list, planned = {}, {}
  for row = first, last do
    list[#list + 1] = banned[row] == 1 and {row = row, is_banned = true} or score_at(row)
    if banned[row] ~= 1 then scores.plan(list[#list], planned) end
  end
  if replays then replays.check_all_met() end
  return list, scores.to_redo(list)
end

-- How many rows can be applied in a few milliseconds. The number is even, so that the sides of a match stay together.
local function most_rows(is_row_by_row)
  local most = cohort_promotion and cohort_promotion.most_rows(players) or math.huge
  if bulk then most = is_row_by_row and 200 or redis.call('ZCARD', SCORES[1]) > 50000 and 400 or most end
  for set = 1, rounds and LAST_PLAYED or 0 do
    most = math.min(most, 8000 / math.max(1, redis.call('HLEN', ROUNDS[set])) / (1 + #VALUE_NAMES))
  end
  -- Where the client has folded each player's rows into one swap, the time depends on the number of players.
  if request.in_bulk then most = most * #players / #request.swaps end
  return 2 * math.ceil(most / 2)
end

-- Returns the number of rows skipped. Or it changes nothing, and returns nil and the reply for the client: a `redo`, or
-- the `most` rows that a step may have.
function step.apply(banned)
  local skipped, banned_rows = 0, {}
  for row = 1, #banned do
    if banned[row] == 1 then banned_rows[#banned_rows + 1] = {row = row, skipped = true} end
  end
  if request.in_bulk and banned_rows[1] then return nil, {redo = banned_rows} end
  local is_row_by_row = request.singly or request.only_existing or banned_rows[1]
    or request.swaps and not request.in_bulk
  local most = most_rows(is_row_by_row)
  if #players > most then return nil, {most = most} end
  if plain_batch and not is_row_by_row and plain_batch() then return 0 end
  if bulk and not is_row_by_row then return bulk() end

  local list, reply = step.plan(banned, 1, #players)
  if reply then return nil, reply end
  for row, score in ipairs(list) do
    -- Under a cap, a row can push a later row's player off the board, which the plan did not see. So each row is
    -- planned again, and one that overflows only then is skipped.
    if CAP and not score.is_banned then
      score = score_at(row)
      score.is_skipped = not pcall(scores.plan, score) or score.is_skipped
    end
    if score.is_banned or score.is_skipped then skipped = skipped + 1 else scores.commit(score) end
  end
  return skipped
end
