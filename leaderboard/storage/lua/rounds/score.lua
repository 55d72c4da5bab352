-- Refuses a round too many, before anything has changed.
-- needs: round_list windows
-- constants: MOST_ROUNDS
-- keys: ROUNDS[]
-- commands: HEXISTS

-- For each set: the rounds that this script has found room for, and how many that makes with the set's own.
local admitted = {}
local totals = {}

-- It checks the later rolling windows too, since they may have more rounds than that of a backdated score.
local function admit_round(standings, name)
  admitted[standings] = admitted[standings] or {}
  if admitted[standings][name] then return end
  if redis.call('HEXISTS', ROUNDS[standings], name) == 0 then
    local total = (totals[standings] or #round_names(standings)) + 1
    if total > MOST_ROUNDS then error({err = 'RANKTOP TOO_MANY_ROUNDS'}) end
    totals[standings] = total
  end
  if standings < window_count then admit_round(standings + 1, name) end
  admitted[standings][name] = true
end

local set_score_in_any_round = set_score

function set_score(standings, player, old, new)
  if new ~= old and new and new.round then admit_round(standings, new.round.name) end
  return set_score_in_any_round(standings, player, old, new)
end
