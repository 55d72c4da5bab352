#!lua
-- Puts the staged standings, which must still have `request.size` players, in the board's place. Returns the new size.
-- needs: begin_write staging deadline limit contents banned_scores quiet
-- keys: SCORES[] BANS BANNED_SCORES
-- commands: SMEMBERS ZCARD

local intact, size = pcall(checked_size, staging)
if not intact or size ~= request.size then error({err = 'RANKTOP STAGING_LOST'}) end
touch(target)
stop_announcing()
-- Bans are read only now, so that one made while the standings were staged holds too.
for _, player in ipairs(redis.call('SMEMBERS', BANS)) do
  local score = score_of(staging, player)
  if score then
    store(staging, player, score)
    if not load_banned_scores(player) then save_banned_scores(player, {score}, {}) end
    expire(BANNED_SCORES, deadline_of(target))
  end
end
repeat until not drop_excess(staging)

move_standings(staging, target)
expire(SCORES[target], deadline_of(target))
changes[target], changes[staging] = size, nil
size = redis.call('ZCARD', SCORES[target])
publish(target, 'batch', ',"count":' .. size)
local reply = cmsgpack.pack(size)
-- needs: end_write
