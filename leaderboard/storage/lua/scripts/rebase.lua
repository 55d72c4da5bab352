#!lua
-- One step of making each player's present record their base, so that replays start from it. The players are those of
-- the set `request.standings` or, without that, those whom a ban has put aside. Returns the next cursor.
-- A base is four MessagePack values: its time, its moment, its stamp and its packed record, which a hall lacks.
-- needs: begin_write standings changes banned_scores packed latest arrival
-- keys: SCORES[] BANNED_SCORES BASES[] LOG_METADATA[]
-- commands: ZSCAN HSCAN HSET

local began = {}

local function rebase(standings, player, record, stamp)
  began[standings] = began[standings] or next_moment(standings)
  local now, packed = began[standings], standings <= last_played and packed_whole(record)
  redis.call('HSET', BASES[standings], player, cmsgpack.pack(now, now, stamp or false, packed))
  mark_restated(standings, player, now)
end

local standings = request.standings
local key = standings and SCORES[standings] or BANNED_SCORES
local cursor, found = unpack(redis.call(standings and 'ZSCAN' or 'HSCAN', key, request.cursor, 'COUNT', 300))
for i = 1, #found, 2 do
  local player = found[i]
  if standings then
    rebase(standings, player, record_of(standings, player), stamp_of(standings, player))
  else
    local records, stamps = load_banned_scores(player)
    for each = 1, standings_count do
      if records[each] then rebase(each, player, records[each], stamps[each]) end
    end
  end
end
for each, now in pairs(began) do
  redis.call('HSET', LOG_METADATA[each], 'begins', text(now), 'revision', '-' .. text(now))
  touch(each)
end
local reply = cmsgpack.pack({cursor = cursor})
-- needs: end_write
