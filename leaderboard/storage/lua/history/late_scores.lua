-- A backdated score is late if its player has a later one. Its `redo` then has the entry that it would get. The client
-- replays the player's history with those entries, and sends the request again with `restated`, which replays.lua
-- describes. There each player also has `rows`, a map from each replayed row to its set, and their `row_count`.
-- uses: text forms log_entries log replays

local restated, late_players = request.restated or {}, {}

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
local function plan(score)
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
    replays(player, replay)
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

-- A step must have just those rows of a late player that were replayed. A ban of an opponent could change them.
local function check_all_met()
  for _, replay in pairs(restated) do
    if replay.row_count ~= 0 then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  end
end

-- LOG_METADATA has the time of each player's earliest late entry, so that a trim can fold the entries in time order.
local function note(score)
  local replay = restated[score.player]
  if not (replay and score.at) or replay.is_noted then return end
  local key, field = LOG_METADATA[score.set], '<' .. score.player
  redis.call('HSET', key, field, text(math.min(score.at, tonumber(redis.call('HGET', key, field)) or score.at)))
  redis.call('HINCRBY', key, 'revision', '1')
  replay.is_noted = true
end

late_scores = {plan = plan, check_all_met = check_all_met, note = note}
