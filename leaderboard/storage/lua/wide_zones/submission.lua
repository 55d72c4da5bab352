-- Where zones are wide, listing all their players again at each score would cost more than the rest of the write.
-- One score moves few players in or out of a zone, and usually none, so append only those to the league's map.
-- When MessagePack is read, a later pair replaces an earlier one with the same key, and a nil value removes the key.
-- needs: note_moves
-- keys: MOVES
-- args: PROMOTE
-- constants: AMENDMENT_COST
-- commands: HEXISTS HGET HSET

-- For each league, the packed pairs to append; nil where the map must be made anew.
local amendments = {}
-- For each league, how many players its zones hold.
local zone_sizes = {}

-- The league that the player at `position` moves to, or nil.
local function next_league(league, position, up, down, size)
  return position and (position < up and league + 1 or position >= size - down and league - 1) or nil
end

local store_score = store

function store(league, player, old, new, increment)
  -- After many scores in one call, listing the zones anew is cheaper.
  if league == hall or (changes[league] or 0) * AMENDMENT_COST >= tonumber(PROMOTE) then
    amendments[league] = nil
    return store_score(league, player, old, new, increment)
  end
  local old_up, old_down, old_size = zones(league)
  local old_move = next_league(league, old and position_of(league, player), old_up, old_down, old_size)
  store_score(league, player, old, new, increment)
  local up, down, size = zones(league)
  local move = next_league(league, position_of(league, player), up, down, size)

  local pairs_to_add = amendments[league] or {}
  amendments[league], zone_sizes[league] = pairs_to_add, up + down
  if move == old_move and up == old_up and down == old_down then return end
  -- Everyone else has shifted by one place at most, so only those between a zone's old and new lines can be affected.
  local function amend(first, last)
    first = math.max(0, first)
    for i, other in ipairs(players_at(league, first, last)) do
      pairs_to_add[#pairs_to_add + 1] = cmsgpack.pack(other, next_league(league, first + i - 1, up, down, size))
    end
  end
  pairs_to_add[#pairs_to_add + 1] = cmsgpack.pack(player, move)
  if up ~= old_up or move == league + 1 or old_move == league + 1 then
    amend(math.min(up, old_up) - 1, math.max(up, old_up))
  end
  if down ~= old_down or move == league - 1 or old_move == league - 1 then
    amend(size - math.max(down, old_down) - 1, size - math.min(down, old_down))
  end
end

local list_moves = note_moves

function note_moves(league)
  local pairs_to_add = amendments[league]
  if not pairs_to_add or redis.call('HEXISTS', MOVES, league) == 0 then return list_moves(league) end
  if #pairs_to_add == 0 then return end
  -- 0xde starts a map whose number of pairs takes two bytes. Any other map is small, and cheap to make anew.
  local packed = redis.call('HGET', MOVES, league)
  local count = string.byte(packed) == 0xde and struct.unpack('>H', packed, 2) + #pairs_to_add
  if not count or count > 1.5 * zone_sizes[league] then return list_moves(league) end
  packed = struct.pack('>BH', 0xde, count) .. string.sub(packed, 4) .. table.concat(pairs_to_add)
  redis.call('HSET', MOVES, league, packed)
end
