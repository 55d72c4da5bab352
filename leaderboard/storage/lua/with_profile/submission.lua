-- Stores a submission's `profile` together with its score, if that counts.
-- The profiles' keys are passed after the declared ones, and `profile_key` counts them from the end.
-- needs: score
-- commands: HLEN HSET

local being_submitted = nil
local submit_alone = submit

function submit(submission)
  being_submitted = submission
  return submit_alone(submission)
end

local set_score_alone = set_score

function set_score(standings, player, old, new, increment)
  local profile = being_submitted.profile
  if not profile then return set_score_alone(standings, player, old, new, increment) end
  local key = KEYS[#KEYS - being_submitted.profile_key]
  -- HLEN fails on a key of another type, before the score has changed.
  redis.call('HLEN', key)
  local rank, old_rank = set_score_alone(standings, player, old, new, increment)
  redis.call('HSET', key, unpack(profile))
  return rank, old_rank
end
