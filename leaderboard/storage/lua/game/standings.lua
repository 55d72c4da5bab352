-- Which of a game's sorted sets a read answers from. board/standings.lua describes each name.
-- needs: members scores

local standings_count = hall
local last_played = league_count
local shown = named or hall

-- The player's own league, unless their only score is in another. Nil for a newcomer.
local function league_with(player)
  local own = league_of(player)
  if own and score_of(own, player) then return own end
  for league = league_count, 1, -1 do
    if score_of(league, player) then return league end
  end
  return own
end

local function shown_for(player)
  return named or league_with(player) or 1
end

local function home_of(player)
  local league = league_with(player)
  return league and league_name(league) or false
end

local function counter_of(standings)
  return '#' .. league_name(standings)
end
