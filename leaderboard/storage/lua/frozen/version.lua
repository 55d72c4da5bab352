-- needs: held
-- keys: HELD[]
-- commands: HGET

local version_of_log = version_in

function version_in(standings, player)
  return version_of_log(standings, player) .. (redis.call('HGET', HELD[standings], player) or '')
end

function secret_from(standings, player)
  local hold = hold_of(standings, player)
  return hold and {since = hold.since, from = hold.from} or false
end
