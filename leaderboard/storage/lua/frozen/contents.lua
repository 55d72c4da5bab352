-- needs: held_keys
-- keys: WAITING[]
-- commands: EXISTS

local holds_shown_scores = holds_scores
local keys_without_holds = keys_of

function holds_scores()
  return holds_shown_scores() or redis.call('EXISTS', WAITING[1]) == 1
end

function keys_of(standings)
  local keys = keys_without_holds(standings)
  for _, key in ipairs(held_keys(standings)) do keys[#keys + 1] = key end
  return keys
end
