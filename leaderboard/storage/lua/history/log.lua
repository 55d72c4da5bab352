-- Each set that takes scores has a log: a stream whose ids are moments. An entry's one value is seven MessagePack
-- values: the player, the amount, the score after it, the mode, how long before it the player's previous entry came
-- (0 for none), how long before it its write began, and a map of details or false.
-- needs: arrival latest logged_row changes
-- keys: LOG[] LATEST[]
-- commands: HMGET XADD HSET

-- For each set, the entries that write_log() has yet to add. So a call that is refused logs nothing.
local unwritten = {}
-- Whether all the entries of this call are one write.
local is_one_write = false

local function log(standings, moment, player, amount, score, mode, details)
  write_began = write_began or is_one_write and moment or nil
  local entries = unwritten[standings] or {}
  unwritten[standings], entries[#entries + 1] = entries, {moment, player, amount, score or false, mode, details}
end

local function write_entries(standings, entries)
  local players, places, count = {}, {}, 0
  for i = 1, #entries do
    local player = entries[i][2]
    if not places[player] then count = count + 1; players[count], places[player] = player, count end
  end
  local moments, times = redis.call('HMGET', LATEST[standings], unpack(players)), {}
  for i = 1, count do moments[i], times[i] = unpack_latest(moments[i]) end

  local call, pack, key = redis.call, cmsgpack.pack, LOG[standings]
  for i = 1, #entries do
    local moment, player, amount, score, mode, details = unpack(entries[i], 1, 6)
    local place = places[player]
    local back, into_write = moments[place] > 0 and moment - moments[place] or 0, moment - (write_began or moment)
    call('XADD', key, text(moment), '', pack(player, amount, score, mode, back, into_write, details or false))
    moments[place], times[place] = moment, details and details.at and math.max(times[place], details.at) or moment
  end

  local fields = {}
  for i = 1, count do
    fields[2 * i - 1] = players[i]
    fields[2 * i] = moments[i] == times[i] and pack(moments[i]) or pack(moments[i], times[i])
  end
  call('HSET', LATEST[standings], unpack(fields))
end

local function write_log()
  for standings, entries in pairs(unwritten) do
    write_entries(standings, entries)
    changes[standings], unwritten[standings] = changes[standings] or 0, nil
  end
end
