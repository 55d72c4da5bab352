#!lua flags=allow-oom
-- Brings back a banned player's scores in one season. Returns whether a ban was lifted.
-- The ban stays unless `request.lifts` is set.
-- needs: begin_write player limit broadcast
-- keys: BANS
-- constants: IS_OVER
-- commands: SREM

local player = request.player
local scores, stamps = load_banned_scores(player)
if scores then
  for standings = 1, standings_count do
    scores[standings] = scores[standings] or nil
    restore_stamp(standings, stamps[standings])
  end
  restate('unban', player, scores)
  if not IS_OVER then drop_excess(1) end
  forget_banned_scores(player)
end
local lifted = request.lifts and redis.call('SREM', BANS, player) == 1 or false
if lifted and not scores then broadcast('unban', ',"player":' .. cjson.encode(player)) end
local reply = cmsgpack.pack(lifted)
-- needs: end_write
