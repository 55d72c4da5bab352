-- A game's sorted sets are its leagues from 1, the lowest, and then its HALL. Each has a channel of its own.
--
-- LEAGUES holds ':NN/name/weight' for each of them. It is searched, not parsed, so that a call costs the same with
-- 3 leagues as with 64.
--
-- MEMBERS has the name of each player's own league, but a move from the end of a season may be due.
-- uses: due_moves? pending_moves?

local names, weights = {}, {}

local function name_of(set)
  if not names[set] then
    local start = string.find(LEAGUES, string.format(':%02d/', set), 1, true)
    names[set], weights[set] = string.match(LEAGUES, '^([^/]+)/([^:]+)', start + 4)
  end
  return names[set]
end

local function weight_of(set)
  name_of(set)
  return tonumber(weights[set])
end

-- The number of the set `name` in a list such as LEAGUES, or nil.
local function number_in(list, name)
  local start = string.find(list, '/' .. name .. '/', 1, true)
  return start and tonumber(string.sub(list, start - 2, start - 1))
end

-- Nil if `name` is false or not a league's.
local function named(name)
  if not name or name == 'hall' or string.find(name, '[/:]') then return nil end
  return number_in(LEAGUES, name)
end

-- Refuses a user who may not publish to the league, or to its cohorts. guards.lua checks the hall's channel.
local function check_channels(league)
  local channel = GAME_CHANNEL .. '/' .. name_of(league)
  if not redis.acl_check_cmd('PUBLISH', channel, '')
    or HAS_COHORTS and not redis.acl_check_cmd('PUBLISH', channel .. '/1', '')
  then
    error({err = 'RANKTOP MAY_NOT PUBLISH'})
  end
end

-- `name` is that of a league, the hall or a cohort. EVENT_START stops before the closing quote of the game's name.
local function publish(name, kind, fields)
  local event = EVENT_START .. '/' .. string.sub(cjson.encode(name), 2) .. ',"type":"' .. kind .. '"' .. fields .. '}'
  redis.call('PUBLISH', GAME_CHANNEL .. '/' .. name, event)
end

-- The player's own league, or nil for a newcomer.
local function own(player)
  local moved_to = pending_moves and named((pending_moves.due(player)))
  local league = moved_to or named(redis.call('HGET', MEMBERS, player))
  return due_moves and due_moves.target(player, league) or league
end

-- The player's own league, unless their only score is in another.
local function with_score(player)
  local league = own(player)
  if league and redis.call('ZSCORE', SCORES[league], player) then return league end
  for other = LEAGUE_COUNT, 1, -1 do
    if redis.call('ZSCORE', SCORES[other], player) then return other end
  end
  return league
end

-- A newcomer who is staged in a league gets that league as their own only at the changeover.
local function join(player, league)
  redis.call('HSET', IS_STAGED and NEWCOMERS or MEMBERS, player, name_of(league))
end

leagues = {
  name = name_of, weight = weight_of, number_in = number_in, named = named, check_channels = check_channels,
  publish = publish, own = own, with_score = with_score, in_season = IS_CURRENT_SEASON and own or with_score,
  join = join,
}
