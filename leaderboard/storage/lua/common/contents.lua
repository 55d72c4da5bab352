-- Everything that a board holds in one season.
-- needs: standings side_keys
-- keys: SCORES[] DEADLINE BANNED_SCORES ARRIVALS
-- commands: EXISTS UNLINK RENAME

local function holds_scores()
  for standings = 1, standings_count do
    if redis.call('EXISTS', SCORES[standings]) == 1 then return true end
  end
  return redis.call('EXISTS', BANNED_SCORES) == 1
end

-- The sorted set, and the keys that describe it.
local function keys_of(standings)
  return {SCORES[standings], side_keys(standings)}
end

-- The other keys of the season.
local function season_keys()
  return {DEADLINE, BANNED_SCORES, ARRIVALS}
end

local function empty_season()
  for standings = 1, standings_count do redis.call('UNLINK', unpack(keys_of(standings))) end
  redis.call('UNLINK', unpack(season_keys()))
end

-- Puts one sorted set in the place of another.
local function move_standings(from, to)
  local sources = keys_of(from)
  for i, target in ipairs(keys_of(to)) do
    redis.call('UNLINK', target)
    if redis.call('EXISTS', sources[i]) == 1 then redis.call('RENAME', sources[i], target) end
  end
end
