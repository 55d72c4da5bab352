-- Stores a profile together with a score that counts.
-- needs: request
-- keys: PROFILE
-- commands: HLEN HSET

local set_score_alone = set_score

function set_score(standings, player, old, new, increment)
  -- HLEN fails on a key of another type, before the score has changed.
  redis.call('HLEN', PROFILE)
  local rank, old_rank = set_score_alone(standings, player, old, new, increment)
  redis.call('HSET', PROFILE, unpack(request.profile))
  return rank, old_rank
end
