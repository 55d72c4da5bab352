-- Checks that a tie index still describes its set, which another program may have changed.
-- The `index` part of dense/, first/ or sort_key/ says what the index holds.
-- needs: index
-- keys: SCORES[] REBUILDING
-- commands: EXISTS ZCARD

local function out_of_step()
  error({err = redis.call('EXISTS', REBUILDING) == 1 and 'RANKTOP REBUILDING' or 'RANKTOP OUT_OF_STEP'})
end

function checked_record(standings, player)
  local score = score_of(standings, player)
  if score and not index_holds(standings, player, score) then out_of_step() end
  return score
end

-- Checks what can be seen in constant time: the size and the leader.
function checked_size(standings)
  local size = redis.call('ZCARD', SCORES[standings])
  if size > 0 then
    local leader, score = unpack(slice(SCORES[standings], 0, 0))
    if index_size(standings) ~= size or not index_holds(standings, leader, tonumber(score)) then out_of_step() end
  end
  return size
end
