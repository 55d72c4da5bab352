-- The way of a score. plan() works out what the score does, and may refuse. commit() applies the plan, and never
-- refuses.
--
-- A score has a player, an amount and its `row` in the request. It may have a mode, a league, only_existing, and
-- `details` with values, round, data, member, opponent and away. plan() adds:
--
--   set         The sorted set that it goes to.
--   changes     As sets.lua describes them: for that set, and then for the later rolling windows or the hall.
--   moment      When the server took it, where that matters. backdating.lua may add `at` and `arrival`.
--   is_held     Whether a freeze holds it.
--   is_skipped  Whether only_existing passes it over.
--   redo        What the client must know to send it again, if it cannot be applied as it is.
-- uses: clock order sets arithmetic values? swap? moments? arrivals? backdating? replays? freeze? rounds? hall?
-- uses: leagues? claims? log?

local claimed = nil

-- Returns the sorted set that takes a player's score, or refuses if the board takes none now.
-- In a game that is the `wanted` league, else the player's own, else the lowest. It also returns true for a newcomer.
-- `request.continues` marks work that began earlier. `request.latest` is the time of a backdated request's last row.
local function route(player, wanted)
  if NAMED_COHORT then error({err = 'RANKTOP COHORT'}) end
  if claims and not request.correction then
    if claimed == nil then claimed = claims.first_claimed(CLAIMABLE) end
    if claimed then error({err = 'RANKTOP CLAIM_DONE ' .. claimed}) end
  end
  -- A batch that began in time may finish, unless it is being played back row by row.
  if ENDS and math.min(clock() * 1000, request.latest or math.huge) >= ENDS
    and (request.singly or not request.continues)
  then
    error({err = 'RANKTOP ENDED'})
  end
  if not (IS_CURRENT_SEASON or IS_KEPT and (request.continues or request.latest)) then
    error({err = 'RANKTOP PAST_SEASON'})
  end

  local league = wanted and (leagues and leagues.named(wanted) or error({err = 'RANKTOP NO_LEAGUE'}))
  if not leagues then return 1 end
  if NAMED_LEAGUE == HALL then error({err = 'RANKTOP HALL'}) end
  local own = leagues.in_season(player)
  return league or NAMED_LEAGUE or own or 1, not own
end

-- `planned` has the records that earlier scores of the same step are going to leave, by set and player.
local function record_of(set, player, planned)
  local record = planned and planned[set] and planned[set][player]
  if record ~= nil then return record or nil end
  sets.open(set)
  record = order.checked_record(set, player)
  if freeze then return freeze.true_record(set, player, record) end
  return record
end

local function plan(score, planned)
  local player, changes = score.player, {nil}
  local first, is_newcomer = route(player, score.league)
  score.set, score.changes, score.mode = first, changes, score.mode or DEFAULT_MODE
  if is_newcomer then score.is_newcomer = true end
  for i = 1, WINDOW_COUNT do
    changes[i] = {
      set = first + i - 1, player = player, old = record_of(first + i - 1, player, planned),
      new = nil, increment = nil, old_rank = nil, rank = nil, is_stored = nil,
    }
  end
  if moments then score.moment = moments.next(first) end
  if backdating then backdating(score) end
  if freeze then freeze.plan(score) end

  local is_replayed = replays and replays.plan_late(score)
  if swap and not is_replayed then swap(score) end
  if score.redo then return end
  if score.only_existing and not changes[1].old then
    score.is_skipped = true
    return
  end
  for i = 1, (swap or is_replayed) and 0 or #changes do
    local change = changes[i]
    change.new, change.increment = (values or arithmetic.fold)(score.mode, change.old, score.amount, score.details)
  end

  local round = rounds and score.mode ~= 'retract' and score.details.round
  for i = 1, round and round ~= '' and #changes or 0 do
    changes[i].round = round
    rounds.admit(changes[i].set, round, score.is_held and freeze.round_names(changes[i].set))
  end
  if hall then
    changes[2] = hall.change(changes[1], function(set) return record_of(set, player, planned) end)
    if score.hall_stamp ~= nil then changes[2].stamp = score.hall_stamp end
  end
  for i = 1, (arrivals and moments or planned) and #changes or 0 do
    local change = changes[i]
    if arrivals and moments then change.arrival = score.arrival or score.moment end
    if planned then
      planned[change.set] = planned[change.set] or {}
      planned[change.set][player] = change.new or false
    end
  end
end

scores = {route = route, plan = plan, cap = CAP, commit = nil, to_redo = nil}

-- Notes the score's entry, its newcomer and its hold. Returns the changes that are left to make to the sets.
local function note(score)
  if log then log.add_score(score) end
  if replays then replays.note_late(score) end
  if score.is_newcomer then leagues.join(score.player, score.set) end
  if not score.is_held then return score.changes end
  freeze.hold(score)
  return {}
end

-- For a match or a ranking, `sides` has all its scores, and `score` is the first of them.
function scores.commit(score, sides)
  local changes = note(score)
  for i = 2, sides and #sides or 0 do
    changes = {unpack(changes)}
    for _, change in ipairs(note(sides[i])) do changes[#changes + 1] = change end
  end
  sets.apply('score', changes)
  -- When a newcomer joins a full board, the last player drops off. That may be the newcomer.
  for i = 1, CAP and #changes or 0 do
    local dropped = sets.drop_excess(changes[i].set, scores.cap)
    for j = 1, #changes do
      if changes[j].player == dropped and changes[j].set == changes[i].set then changes[j].rank = nil end
    end
  end
end

-- The reply that asks the client to send these planned scores again. Nil if no score has a `redo`.
function scores.to_redo(planned_scores)
  local is_needed = false
  for i = 1, #planned_scores do is_needed = is_needed or planned_scores[i].redo end
  if not is_needed then return nil end
  local redo, arrived = {}, {}
  for i, score in ipairs(planned_scores) do
    local item = score.redo or (score.is_banned or score.is_repeat) and {skipped = true}
    if item then item.row, redo[#redo + 1] = score.row, item end
    arrived[i] = score.arrival or false
  end
  return {redo = redo, arrivals = backdating and arrived}
end
