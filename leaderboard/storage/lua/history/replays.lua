-- Takes the records that a client has worked out by replaying players' histories, for an undo or for late scores.
--
-- `request.restated` has, for each player, the `version` that was replayed and a list of `sets`. Each item has the
-- `set`, the new `record` and `stamp`, and for a set that takes scores the score that was `expected` before the change.
--
-- A backdated score is late if its player has a later one. Its `redo` then has the entry that it would get. The client
-- replays the player's history with those entries, and sends the request again with `restated`. There each player also
-- has `rows`, a map from each replayed row to its set, and a `row_count`.
-- uses: text order forms accounts log_entries log freeze?

local restated, late_players = request.restated or {}, {}

-- Refuses a replay unless it was worked out from the player's present history.
local function check(player, replay)
  if log_entries.version_of(player) ~= replay.version then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  for _, wanted in ipairs(replay.sets) do
    local record = accounts.record(wanted.set, player)
    if freeze then record = freeze.true_record(wanted.set, player, record) end
    if wanted.expected ~= nil and wanted.expected ~= (order.score_in(record) or false) then
      error({err = 'RANKTOP DISAGREES'})
    end
  end
end

local function is_late(score)
  if not score.at or score.only_existing and not score.changes[1].old then return false end
  for set = 1, OWN_LOG_COUNT do
    local _, latest = log_entries.latest_of(set, score.player)
    local floor = (set == score.set or WINDOW_COUNT > 1) and tonumber(redis.call('HGET', LOG_METADATA[set], 'floor'))
    if score.at < math.max(latest, floor or 0) then return true end
  end
  return false
end

-- Returns whether a replay settles the score's records, in place of a fold.
local function plan_late(score)
  local player = score.player
  local replay = restated[player]
  if not replay then
    -- Once one of a player's rows is late, the replay takes them all.
    late_players[player] = late_players[player] or is_late(score)
    if not late_players[player] then return false end
    score.redo = {late = {score.set, score.moment, player, score.amount, score.mode, log.details_of(score) or false}}
    return true
  end
  if replay.rows[score.row] ~= score.set then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  if not replay.by_set then
    check(player, replay)
    replay.by_set = {}
    for _, wanted in ipairs(replay.sets) do
      replay.by_set[wanted.set] = {record = forms.from_wire(wanted.record), stamp = wanted.stamp}
    end
  end
  replay.row_count, score.hall_stamp = replay.row_count - 1, HALL and replay.by_set[HALL].stamp
  for _, change in ipairs(score.changes) do
    -- A rolling window that is beyond `keep` is not replayed.
    local wanted = replay.by_set[change.set] or {record = change.old}
    change.new, change.stamp = wanted.record, wanted.stamp
  end
  return true
end

-- Refuses unless a late player's rows in the step are exactly the replayed ones. A ban of an opponent can drop a row.
local function check_all_met()
  for _, replay in pairs(restated) do
    if replay.row_count ~= 0 then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  end
end

-- LOG_METADATA has the time of each player's earliest late entry, so that a trim can fold the entries in time order.
local function note_late(score)
  local replay = restated[score.player]
  if not (replay and score.at) or replay.is_noted then return end
  local key, field = LOG_METADATA[score.set], '<' .. score.player
  redis.call('HSET', key, field, text(math.min(score.at, tonumber(redis.call('HGET', key, field)) or score.at)))
  redis.call('HINCRBY', key, 'revision', '1')
  replay.is_noted = true
end

replays = {check = check, plan_late = plan_late, check_all_met = check_all_met, note_late = note_late}
