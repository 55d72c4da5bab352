-- Changes to one player's places in a game, other than a submitted score. board/player.lua describes each function.
-- needs: announce hall banned_scores membership
-- constants: IS_CURRENT_SEASON

-- A league that `scores` leaves out keeps its score. The hall follows from the leagues.
local function restate(kind, player, scores)
  local old, new, changed = {}, {}, false
  for standings = 1, hall do
    open(standings)
    old[standings] = checked_record(standings, player)
    new[standings] = scores[standings] == nil and old[standings] or scores[standings] or nil
  end
  new[hall] = hall_score(player, scores)
  for standings = 1, hall do
    announce(kind, standings, player, old[standings], new[standings])
    changed = changed or old[standings] ~= new[standings]
  end
  return changed
end

local function remove_from_league(player, league)
  local scores, stamps = load_banned_scores(player)
  if not (scores and scores[league]) then return restate('remove', player, {[league] = false}) end
  scores[league] = false
  save_banned_scores(player, scores, stamps)
  return true
end

local function remove(player)
  if named == hall then error({err = 'RANKTOP HALL'}) end
  if named then return remove_from_league(player, named) end
  local none = {}
  for league = 1, league_count do none[league] = false end
  local removed = restate('remove', player, none)
  if IS_CURRENT_SEASON then forget_league(player) end
  return forget_banned_scores(player) or removed
end
