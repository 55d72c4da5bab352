-- Adds to the history, whose form log_entries.lua describes. Entries are collected, and written at the end of the call.
-- uses: text order expiry log_entries losses

log = {
  -- Whether all the entries of this call are one write, as those of a batch or a match are; and when that write began.
  is_one_write = false, write_began = nil,
}

-- For each set, the entries that flush() has yet to add. Until then, an entry's field 5 holds its moment and field 6
-- holds 0. write_entries() turns those into gaps.
local unwritten = {}

function log.add_all(set, entries)
  log.write_began = log.write_began or log.is_one_write and entries[1][5] or nil
  if not unwritten[set] then unwritten[set], entries = entries, {} end
  for i = 1, #entries do table.insert(unwritten[set], entries[i]) end
end

function log.add(set, moment, player, amount, score, mode, details)
  log.add_all(set, {{player, amount, score or false, mode, moment, 0, details or false}})
end

-- The details of the score's entry, or nil.
function log.details_of(score)
  -- Under rolling windows, a score that one window has accepted counts in all of them.
  local details, only_existing = score.details, score.only_existing and WINDOW_COUNT == 1 or nil
  if score.at or only_existing then
    details = details or {}
    details.at, details.only_existing = score.at, only_existing
    details.after = score.at and score.arrival ~= score.at and score.arrival - score.at or nil
  end
  return details
end

-- Every accepted score is logged, even one that changes nothing: it may count once a better one is undone.
function log.add_score(score)
  local after = order.score_in(score.changes[1].new)
  log.add(score.set, score.moment, score.player, score.amount, after, score.mode, log.details_of(score))
end

-- Call this when the player's history has changed other than by a new entry.
function log.mark_restated(set, player, least_time)
  local moment, time, restated = log_entries.latest_of(set, player)
  redis.call('HSET', LATEST[set], player, struct.pack('>ddd', moment, math.max(time, least_time), restated + 1))
end

-- Nothing from before `time` counts in the set any more.
function log.begin_anew(set, time)
  redis.call('HSET', LOG_METADATA[set], 'floor', text(time), 'begins', text(time))
end

-- Unlike a set's side keys, these outlive its last member.
function log.keys_of(set)
  return {LOG[set], LATEST[set], BASES[set], VOIDED[set], LOG_METADATA[set]}
end

local function write_entries(set, entries)
  local player_field, back_field, write_field, details_field = 1, 5, 6, 7
  local players, places, count = {}, {}, 0
  for i = 1, #entries do
    local player = entries[i][player_field]
    if not places[player] then
      count = count + 1
      players[count], places[player] = player, count
    end
  end
  local moments, times = redis.call('HMGET', LATEST[set], unpack(players)), {unpack(players)}
  for i = 1, count do moments[i], times[i] = log_entries.unpack_latest(moments[i]) end

  -- An id is made in two halves, because %d is much faster than the other ways and holds only 32 bits.
  local call, pack, format, key, second, id_form = redis.call, cmsgpack.pack, string.format, LOG[set], -1e6, nil
  local write_began = log.write_began
  for i = 1, #entries do
    local entry = entries[i]
    local place, moment, details = places[entry[player_field]], entry[back_field], entry[details_field]
    entry[back_field] = moments[place] > 0 and moment - moments[place] or 0
    entry[write_field] = moment - (write_began or moment)
    if moment - second >= 1e6 then
      second = moment - moment % 1e6
      id_form = text(second / 1e6) .. '%06d'
    end
    call('XADD', key, format(id_form, moment - second), '', pack(entry))
    moments[place], times[place] = moment, details and details.at and math.max(times[place], details.at) or moment
  end

  -- Lua grows a table slowly, so this one starts at its full size.
  local fields = {unpack(players, 1, 2 * count)}
  for i = 1, count do
    fields[2 * i - 1] = players[i]
    fields[2 * i] = struct.pack(moments[i] == times[i] and '>d' or '>ddd', moments[i], times[i], 0)
  end
  call('HSET', LATEST[set], unpack(fields))
  if IS_OVER or SEASON and ENDS then losses.note('late', log_entries.last_moment(set), SEASON) end
end

-- Adds the noted entries to their logs, and counts those sets as changed.
function log.flush(changed)
  for set, entries in pairs(unwritten) do
    write_entries(set, entries)
    changed[set], unwritten[set] = changed[set] or 0, nil
  end
end

-- As flush(), and gives the log of each changed set that set's expiry.
function log.store(changed)
  log.flush(changed)
  for set in pairs(changed) do
    local deadline = expiry.of(set)
    -- A hall, or a rolling window that is yet to begin, may have only bases.
    if deadline or redis.call('PEXPIRETIME', LATEST[set]) > 0 or redis.call('PEXPIRETIME', BASES[set]) > 0 then
      for _, key in ipairs(log.keys_of(set)) do expiry.apply(key, deadline) end
    end
  end
end
