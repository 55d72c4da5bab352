-- A newcomer who is staged in a league makes it their own only at the changeover. Until then they are in NEWCOMERS.
-- keys: MEMBERS NEWCOMERS
-- commands: HLEN HGETALL HSET HSETNX UNLINK RENAME PERSIST

local check_sets = check_twins

function check_twins(staged, live)
  check_sets(staged, live)
  if redis.call('HLEN', NEWCOMERS) ~= (request.sizes[#replaced + 1] or 0) then error({err = 'RANKTOP STAGING_LOST'}) end
end

-- The smaller hash goes into the larger.
function admit_newcomers()
  if redis.call('HLEN', NEWCOMERS) <= redis.call('HLEN', MEMBERS) then
    local fields = redis.call('HGETALL', NEWCOMERS)
    for i = 1, #fields, 2 do redis.call('HSETNX', MEMBERS, fields[i], fields[i + 1]) end
    return redis.call('UNLINK', NEWCOMERS)
  end
  local fields = redis.call('HGETALL', MEMBERS)
  for i = 1, #fields, 2 do redis.call('HSET', NEWCOMERS, fields[i], fields[i + 1]) end
  redis.call('RENAME', NEWCOMERS, MEMBERS)
  redis.call('PERSIST', MEMBERS)
end
