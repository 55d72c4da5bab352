-- A game's sorted sets are its leagues from 1, the lowest, and then its HALL. Each has a channel of its own.
--
-- LEAGUES holds ':NN/name/weight' for each of them. It is searched, not parsed, so that a call costs the same with
-- 3 leagues as with 64.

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

-- Refuses a user who may not publish to the league, or to its cohorts. permissions.lua checks the hall's channel.
local function check_channels(league)
  local channel = GAME_CHANNEL .. '/' .. name_of(league)
  if not redis.acl_check_cmd('PUBLISH', channel, '')
    or HAS_COHORTS and not redis.acl_check_cmd('PUBLISH', channel .. '/1', '')
  then
    error({err = 'RANKTOP MAY_NOT PUBLISH'})
  end
end

-- `name` is that of a league, the hall or a cohort. EVENT_START stops inside the quotes of the game's name.
local function publish(name, kind, fields)
  local event = EVENT_START .. '/' .. string.sub(cjson.encode(name), 2) .. ',"type":"' .. kind .. '"' .. fields .. '}'
  redis.call('PUBLISH', GAME_CHANNEL .. '/' .. name, event)
end

leagues = {
  name = name_of, weight = weight_of, number_in = number_in, named = named, check_channels = check_channels,
  publish = publish,
}
