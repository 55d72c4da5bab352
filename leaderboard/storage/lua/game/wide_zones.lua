-- Where zones are wide, listing all their players again at each score would cost more than the rest of the write.
-- One score moves few players in or out of a zone, and usually none, so this appends only their moves to MOVES.
-- When MessagePack is read, a later pair replaces an earlier one with the same key, and a nil value removes the key.
-- uses: order zones

wide_zones = {}

-- For each league: the packed pairs to append, or nil where the map must be made anew; and its zones' total size.
local amendments, zone_sizes = {}, {}

-- The league that the player at `position` moves to, or nil.
local function next_league(league, position, up, down, size)
  return position and (position < up and league + 1 or position >= size - down and league - 1) or nil
end

-- Returns what after() needs. After many `earlier` changes in one call, listing the zones anew is cheaper.
function wide_zones.before(change, earlier)
  local league = change.set
  if league == HALL or earlier * AMENDMENT_COST >= PROMOTE then
    amendments[league] = nil
    return nil
  end
  local up, down, size = zones.of(league)
  return {up = up, down = down, move = next_league(league, order.position(league, change.player), up, down, size)}
end

function wide_zones.after(change, before)
  local league = change.set
  local up, down, size = zones.of(league)
  local move = next_league(league, order.position(league, change.player), up, down, size)
  local pairs_to_add = amendments[league] or {}
  amendments[league], zone_sizes[league] = pairs_to_add, up + down
  if move == before.move and up == before.up and down == before.down then return end
  -- Everyone else has shifted by one place at most, so only players between a zone's old and new lines are affected.
  local function amend(first, last)
    first = math.max(0, first)
    for i, other in ipairs(order.players(league, first, last)) do
      pairs_to_add[#pairs_to_add + 1] = cmsgpack.pack(other, next_league(league, first + i - 1, up, down, size))
    end
  end
  pairs_to_add[#pairs_to_add + 1] = cmsgpack.pack(change.player, move)
  if up ~= before.up or move == league + 1 or before.move == league + 1 then
    amend(math.min(up, before.up) - 1, math.max(up, before.up))
  end
  if down ~= before.down or move == league - 1 or before.move == league - 1 then
    amend(size - math.max(down, before.down) - 1, size - math.min(down, before.down))
  end
end

-- Brings the league's map in MOVES up to date. Returns false if it must be made anew instead.
function wide_zones.amend(league)
  local pairs_to_add = amendments[league]
  if not pairs_to_add or redis.call('HEXISTS', MOVES, league) == 0 then return false end
  if #pairs_to_add == 0 then return true end
  -- 0xde starts a map whose number of pairs takes two bytes. Any other map is small, and cheap to make anew.
  local packed = redis.call('HGET', MOVES, league)
  local count = string.byte(packed) == 0xde and struct.unpack('>H', packed, 2) + #pairs_to_add
  if not count or count > 1.5 * zone_sizes[league] then return false end
  packed = struct.pack('>BH', 0xde, count) .. string.sub(packed, 4) .. table.concat(pairs_to_add)
  redis.call('HSET', MOVES, league, packed)
  return true
end
