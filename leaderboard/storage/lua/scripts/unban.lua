#!lua flags=allow-oom
-- Brings back a banned player's scores in one season. Returns whether a ban was lifted.
-- Only the current season lifts it. The client does that one last, so an unban that is cut short leaves the ban.
-- needs: begin_write player limit broadcast
-- keys: BANS
-- constants: IS_CURRENT_SEASON IS_OVER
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
local lifted = IS_CURRENT_SEASON and redis.call('SREM', BANS, player) == 1
if lifted and not scores then broadcast('unban', ',"player":' .. cjson.encode(player)) end
local reply = cmsgpack.pack(lifted)
-- needs: end_write
