-- Stages the newcomers' leagues in NEWCOMERS. Otherwise the `close` part would store them in MEMBERS at once.
-- needs: route
-- keys: NEWCOMERS
-- commands: HSET HLEN PEXPIRE

local end_step_of_sets = end_staging_step

function end_staging_step()
  for player, league in pairs(joined) do
    redis.call('HSET', NEWCOMERS, player, league_name(league))
    joined[player] = nil
  end
  redis.call('PEXPIRE', NEWCOMERS, staging_lifetime)
  local sizes = end_step_of_sets()
  sizes[#sizes + 1] = redis.call('HLEN', NEWCOMERS)
  return sizes
end
