-- Events that concern the whole board. Call check() before the script's first change.
-- uses: events leagues?

broadcasts = {}

function broadcasts.check()
  for league = 1, leagues and LEAGUE_COUNT or 0 do leagues.check_channels(league) end
  if HAS_COHORTS and not redis.acl_check_cmd('PUBLISH', GAME_CHANNEL, '') then
    error({err = 'RANKTOP MAY_NOT PUBLISH'})
  end
end

-- Publishes one event for every sorted set.
function broadcasts.publish(kind, fields)
  for set = 1, SET_COUNT do events.publish(set, kind, fields) end
  -- There may be too many cohorts for an event each, so their subscribers also listen to the game's own channel.
  if HAS_COHORTS and (kind == 'reset' or kind == 'expiry') then
    redis.call('PUBLISH', GAME_CHANNEL, EVENT_START .. '","type":"' .. kind .. '"' .. fields .. '}')
  end
end
