-- One caller's score.
-- needs: score
-- keys: BANS
-- commands: SISMEMBER

-- `submission` has player, amount and the options of apply_score(). Only records/ takes `details`.
-- The result is stored with a caller's id, so the order of its fields is part of format 1.
local function submit(submission)
  if submission.details then error({err = 'RANKTOP MISFIT'}) end
  if redis.call('SISMEMBER', BANS, submission.player) == 1 then error({err = 'RANKTOP BANNED'}) end
  local new, rank, old, old_rank, league, season = apply_score(submission.player, submission.amount, submission)
  return {new or false, rank or false, old or false, old_rank or false, league or false, season or false, false}
end
