-- Ranks under the three tie rules, and the checks that an index still describes its set.
--   shared  needs no index.
--   dense   index: each distinct score.          notes: the number of players.
--   first   index: stamp .. player, best lowest. notes: each player's stamp, and the last stamp.

local index = ties and {STAMP = 14}

local function count_better(key, score)
  local bound = score % 1 == 0 and score < 1e18 and score > -1e18 and format('(%d', score) or '(' .. text(score)
  return call('ZCOUNT', key, desc and bound or '-inf', desc and '+inf' or bound)
end

local function rank_of(sheet, player, score)
  if not ties then return count_better(sheet.set, score) + 1 end
  if ties == 'dense' then return count_better(sheet.index, score) + 1 end
  return call('ZRANK', sheet.index, index.member(sheet, player)) + 1
end

-- Ranks first to last, from 0, with scores. Equal scores come in the order that Redis gives.
local function slice(key, first, last)
  return call(desc and 'ZREVRANGE' or 'ZRANGE', key, first, last, 'WITHSCORES')
end

if ties then
  function index.member(sheet, player)
    return (call('HGET', sheet.notes, '=' .. player) or '') .. player
  end

  function index.oriented(score)
    return desc and 0 - score or score
  end

  function index.holds(sheet, player, score)
    if ties == 'dense' then return call('ZSCORE', sheet.index, text(score)) end
    return tonumber(call('ZSCORE', sheet.index, index.member(sheet, player)) or '') == index.oriented(score)
  end

  function index.size(sheet)
    if ties == 'first' then return call('ZCARD', sheet.index) end
    return tonumber(call('HGET', sheet.notes, 'players') or 0)
  end

  function index.out_of_step()
    refuse(call('EXISTS', board.REBUILDING) == 1 and 'REBUILDING' or 'OUT_OF_STEP')
  end

  -- What can be seen in constant time: the size and the leader.
  function index.check(sheet, size)
    local best = slice(sheet.set, 0, 0)
    if index.size(sheet) ~= size or not index.holds(sheet, best[1], tonumber(best[2])) then index.out_of_step() end
  end
end

local function checked_score(sheet, player)
  local score = score_of(sheet, player)
  if ties and score and not index.holds(sheet, player, score) then index.out_of_step() end
  return score
end
