-- A log is deleted and renamed with its set. Replacing existing scores or entries starts the history anew.
-- needs: log_keys entry_id arrival entries
-- keys: SCORES[] LOG[] LATEST[] LOG_METADATA[]
-- commands: EXISTS XRANGE HSET

local keys_without_log = keys_of
local move_with_log = move_standings

function keys_of(standings)
  local keys = keys_without_log(standings)
  for _, key in ipairs(log_keys(standings)) do keys[#keys + 1] = key end
  return keys
end

local function has_scores_or_log(standings)
  return standings <= last_played and redis.call('EXISTS', SCORES[standings], LATEST[standings]) > 0
end

function move_standings(from, to)
  local replaces, overwrites = has_scores_or_log(to), redis.call('EXISTS', SCORES[to]) == 1
  move_with_log(from, to)
  if not replaces then return end
  local first, now = redis.call('XRANGE', LOG[to], '-', '+', 'COUNT', '1')[1], next_moment(to)
  local details = first and fields_of(first).details
  local floor = text(details and details.at or first and moment_of(first[1]) or now)
  redis.call('HSET', LOG_METADATA[to], 'floor', floor, 'begins', floor, 'replaced', overwrites and text(now) or '0')
end
