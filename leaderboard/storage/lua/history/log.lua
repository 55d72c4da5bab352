-- Each set that takes scores has a log: a stream whose ids are moments. An entry's one value is a MessagePack list:
-- the player, the amount, the score after it, the mode, how long before it the player's previous entry came (0 for
-- none), how long before it its write began, and a map of details or false.
-- needs: arrival latest logged_row changes
-- keys: LOG[] LATEST[]
-- commands: HMGET XADD HSET

-- For each set, the entries that write_log() has yet to add. So a call that is refused logs nothing.
-- Until then, each has its moment and 0 in the place of the two lengths of time.
local unwritten = {}
-- Whether all the entries of this call are one write.
local is_one_write = false

local function log(standings, moment, player, amount, score, mode, details)
  write_began = write_began or is_one_write and moment or nil
  local entries = unwritten[standings] or {}
  unwritten[standings] = entries
  entries[#entries + 1] = {player, amount, score or false, mode, moment, 0, details or false}
end

local function write_entries(standings, entries)
  local player_field, back_field, write_field, details_field = 1, 5, 6, 7
  local players, places, count = {}, {}, 0
  for i = 1, #entries do
    local player = entries[i][player_field]
    if not places[player] then count = count + 1; players[count], places[player] = player, count end
  end
  local moments, times = redis.call('HMGET', LATEST[standings], unpack(players)), {unpack(players)}
  for i = 1, count do moments[i], times[i] = unpack_latest(moments[i]) end

  -- An id is made in two halves, because %d is much faster than the other ways and holds only 32 bits.
  local call, pack, format, key, second, id_form = redis.call, cmsgpack.pack, string.format, LOG[standings], -1e6, nil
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
  call('HSET', LATEST[standings], unpack(fields))
end

local function write_log()
  for standings, entries in pairs(unwritten) do
    write_entries(standings, entries)
    changes[standings], unwritten[standings] = changes[standings] or 0, nil
  end
end
