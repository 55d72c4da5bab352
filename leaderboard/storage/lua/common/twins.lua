-- Standings that are built aside, to take the place of some of the board's own. The script is passed each set twice:
-- first the copy that it works on, and after all of those its twin. Where a set is not being replaced, both are the
-- board's own.
-- needs: request standings order contents
-- keys: SCORES[]
-- commands: ZCARD EXISTS

local function twin(standings)
  return standings + standings_count
end

local function itself(standings)
  return standings
end

-- The sets that are being replaced.
local replaced = {}
for standings = 1, standings_count do
  if SCORES[standings] ~= SCORES[twin(standings)] then replaced[#replaced + 1] = standings end
end

-- The number of a set's players, and of its keys.
local function measure(standings)
  return redis.call('ZCARD', SCORES[standings]) .. ' ' .. redis.call('EXISTS', unpack(keys_of(standings)))
end

-- Whatever else the changeover does for the players who were staged.
local function admit_newcomers() end

-- Of `staged` and `live`, one is twin() and the other itself(). Staged keys have a TTL and so can be evicted; they
-- must still have the `request.sizes` that the last step left.
local function check_twins(staged, live)
  for i, standings in ipairs(replaced) do
    -- ZCARD fails on a key of another type, which must never be overwritten.
    if redis.call('ZCARD', SCORES[live(standings)]) > 0 and standings == shown and not request.replace then
      error({err = 'RANKTOP WOULD_REPLACE'})
    end
    if not pcall(checked_size, staged(standings)) or measure(staged(standings)) ~= (request.sizes[i] or '0 0') then
      error({err = 'RANKTOP STAGING_LOST'})
    end
  end
end
