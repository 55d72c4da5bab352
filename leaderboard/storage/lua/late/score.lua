-- A backdated score is late if its player has a later one. The script then refuses it. The client asks
-- scripts/late_rows.lua for the entries, replays each player's history with them, and sends the request again with
-- `restated`, as history/restate.lua describes. There each player also has the `rows` that were replayed, by number,
-- each with the set that it goes to.
-- needs: restate
-- keys: LOG_METADATA[]
-- args: OWN_LOG_COUNT
-- commands: HGET

local restated = request.restated or {}

local function is_late(submitted)
  if submitted.only_existing and not true_record(submitted.standings, submitted.player) then return false end
  for standings = 1, submitted.at and tonumber(OWN_LOG_COUNT) or 0 do
    local _, latest = latest_of(standings, submitted.player)
    local floor = (standings == submitted.standings or window_count > 1)
      and tonumber(redis.call('HGET', LOG_METADATA[standings], 'floor'))
    if submitted.at < math.max(latest, floor or 0) then return true end
  end
end

local function on_late_row(_submitted)
  error({err = 'RANKTOP LATE'})
end

local apply_in_order = apply_submitted

function apply_submitted(submitted)
  local player = submitted.player
  local wanted = restated[player]
  if not wanted then return (is_late(submitted) and on_late_row or apply_in_order)(submitted) end
  if wanted.rows[request.row or 1] ~= submitted.standings then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  if not wanted.records then
    check_restated(player, wanted)
    wanted.records, wanted.met, wanted.earliest = {}, 0, {}
    for _, set in ipairs(wanted.sets) do
      wanted.records[set.standings] = set.record
      force_stamp(set.standings, player, set.stamp)
    end
  end
  wanted.met = wanted.met + 1
  wanted.earliest[submitted.standings] = wanted.earliest[submitted.standings] or submitted.at
  return apply_in_order(submitted)
end

local fold_in_order = fold_into

function fold_into(standings, submitted, old)
  local wanted = restated[submitted.player]
  if not wanted then return fold_in_order(standings, submitted, old) end
  return unpacked_whole(wanted.records[standings], submitted.row)
end
