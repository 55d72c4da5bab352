-- Standings that are built aside, to take the place of some of the board's own. The script is passed each set twice:
-- first all the sets that it works on, and then the twin of each. Where a set is not being replaced, both keys are the
-- board's own. A game's newcomers wait in NEWCOMERS.
-- uses: order sets contents log?

staging = {replaced = {}}

function staging.twin(set)
  return set + SET_COUNT
end

for set = 1, SET_COUNT do
  if SCORES[set] ~= SCORES[staging.twin(set)] then table.insert(staging.replaced, set) end
end

-- The number of a set's players, and of its keys.
local function measure(set)
  return redis.call('ZCARD', SCORES[set]) .. ' ' .. redis.call('EXISTS', unpack(contents.keys_of(set)))
end

-- Staged keys have a TTL and so can be evicted. They must still have the `request.sizes` that the last step left.
function staging.check()
  for i, set in ipairs(staging.replaced) do
    local staged, live = IS_STAGED and set or staging.twin(set), IS_STAGED and staging.twin(set) or set
    -- ZCARD fails on a key of another type, which must never be overwritten.
    if redis.call('ZCARD', SCORES[live]) > 0 and set == SHOWN and not request.replace then
      error({err = 'RANKTOP WOULD_REPLACE'})
    end
    if not pcall(order.checked_size, staged) or measure(staged) ~= (request.sizes[i] or '0 0') then
      error({err = 'RANKTOP STAGING_LOST'})
    end
  end
  if HALL and redis.call('HLEN', NEWCOMERS) ~= (request.sizes[#staging.replaced + 1] or 0) then
    error({err = 'RANKTOP STAGING_LOST'})
  end
end

-- Takes the place of sets.close() for staged sets, which expire unless the next step comes. Returns their sizes.
function staging.end_step()
  local sizes, lifetime = {}, 600000
  if log then log.flush(sets.changed) end
  for i, set in ipairs(staging.replaced) do
    sets.changed[set], sizes[i] = nil, measure(set)
    for _, key in ipairs(contents.keys_of(set)) do redis.call('PEXPIRE', key, lifetime) end
  end
  if HALL then
    redis.call('PEXPIRE', NEWCOMERS, lifetime)
    sizes[#sizes + 1] = redis.call('HLEN', NEWCOMERS)
  end
  return sizes
end
