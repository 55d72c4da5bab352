#!lua flags=allow-oom
-- Puts the staged standings in the place of the board's own, with `request.rules` if there are any.
-- Returns the new size, and the banned players who were among them.
-- needs: begin_write twins deadline limit contents banned_scores moved quiet store_rules
-- keys: SCORES[] BANS BANNED_SCORES IDS OLD_IDS
-- constants: IS_KEPT IS_CURRENT_SEASON
-- commands: SMEMBERS ZCARD UNLINK

if not IS_KEPT or request.decides_moves and not IS_CURRENT_SEASON then error({err = 'RANKTOP SEASON_ENDED'}) end
check_twins(twin, itself)
stop_announcing()
for _, standings in ipairs(replaced) do
  record_moves(standings)
  touch(standings)
end

-- Puts a banned player's staged scores aside, in place of those put aside before, unless `request.merges`.
-- Returns whether there were any.
local function put_aside(player)
  local scores, stamps = load_banned_scores(player)
  local is_staged = false
  scores, stamps = scores or {}, stamps or {}
  for _, standings in ipairs(replaced) do
    local score = record_of(twin(standings), player)
    if not (request.merges and scores[standings]) then
      scores[standings], stamps[standings] = score, score and stamp_of(twin(standings), player)
    end
    announce('ban', twin(standings), player, score)
    is_staged = is_staged or score
  end
  update_banned_scores(player, scores, stamps)
  return is_staged
end

-- Bans are read only now, so that one made while the standings were staged holds too.
local banned = {}
for _, player in ipairs(redis.call('SMEMBERS', BANS)) do
  if put_aside(player) then banned[#banned + 1] = player end
end
expire(BANNED_SCORES, deadline_of(shown))
repeat until not drop_excess(twin(1))

for _, standings in ipairs(replaced) do
  move_standings(twin(standings), standings)
  expire(SCORES[standings], deadline_of(standings))
  changes[standings], changes[twin(standings)] = redis.call('ZCARD', SCORES[standings]), nil
  publish(standings, 'batch', ',"count":' .. changes[standings])
end
admit_newcomers()
if request.forgets_ids then redis.call('UNLINK', IDS, OLD_IDS) end
if request.rules then store_rules() end
local reply = cmsgpack.pack({size = changes[shown], banned = banned})
-- needs: end_write
