-- A backdated score must not change a season that a job has done or is working on, unless it is a correction.
-- seasons/claims.lua describes the keys. WINDOWS has each season that the score counts in, as in windows/windows.lua.
-- needs: request clock
-- keys: CLAIMS CLAIMED
-- args: WINDOWS
-- commands: HKEYS HGET ZSCORE

-- The label of the first such season, if any.
local function claimed_season()
  for _, job in ipairs(redis.call('HKEYS', CLAIMS)) do
    for _, window in ipairs(string.sub(job, 1, 1) == ':' and cmsgpack.unpack(WINDOWS) or {}) do
      local label, season_end = window[1], tonumber(window[2])
      local claim = redis.call('HGET', CLAIMS, label .. job)
      if claim and cmsgpack.unpack(claim).lapses > clock()
        or tonumber(redis.call('ZSCORE', CLAIMED, label .. job)) == season_end
      then
        return label
      end
    end
  end
end

local claimed = not request.correction and claimed_season()
local route_unless_claimed = route

function route(player, wanted)
  if claimed then error({err = 'RANKTOP CLAIM_DONE ' .. claimed}) end
  return route_unless_claimed(player, wanted)
end
