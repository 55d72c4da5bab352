-- A game's sorted sets: its leagues from 1, the lowest, and then its hall.
--
-- LEAGUES holds ':NN/name/weight' for each of them. It is searched, not parsed, so that a call costs the same with
-- 3 leagues as with 64.
-- args: LEAGUES LEAGUE_COUNT NAMED_LEAGUE

local league_count = tonumber(LEAGUE_COUNT)
local hall = league_count + 1
-- The set that the caller named, as in arena/gold; nil for the whole game.
local named = tonumber(NAMED_LEAGUE)
local league_names = {}
local league_weights = {}

local function league_name(league)
  if not league_names[league] then
    local start = string.find(LEAGUES, string.format(':%02d/', league), 1, true)
    league_names[league], league_weights[league] = string.match(LEAGUES, '^([^/]+)/([^:]+)', start + 4)
  end
  return league_names[league]
end

local function league_weight(league)
  league_name(league)
  return tonumber(league_weights[league])
end

-- The number of the set `name` in a list such as LEAGUES, or nil.
local function number_in(leagues, name)
  local start = string.find(leagues, '/' .. name .. '/', 1, true)
  return start and tonumber(string.sub(leagues, start - 2, start - 1))
end

-- Nil if `name` is false or not a league's.
local function league_named(name)
  if not name or name == 'hall' or string.find(name, '[/:]') then return nil end
  return number_in(LEAGUES, name)
end
