-- Which ended seasons each job has done or is working on. Both keys name a season of a job as LABEL:JOB.
--
-- CLAIMED scores each done season with its end, because an earlier schedule may have had a season with the same label.
-- CLAIMS has a MessagePack map for each season that was claimed and is not done: the holder's `token`, the time at
-- which the claim `lapses`, and the number of `attempts`. Under :JOB it has the time up to which every season is done.
-- A board with an end and no seasons is the one season 'final', whose end is stored as 0.
-- uses: clock

claims = {}

function claims.is_done(label, job, season_end)
  return tonumber(redis.call('ZSCORE', CLAIMED, label .. ':' .. job)) == season_end
end

function claims.load(label, job)
  local packed = redis.call('HGET', CLAIMS, label .. ':' .. job)
  return packed and cmsgpack.unpack(packed) or {lapses = 0, attempts = 0}
end

function claims.save(label, job, claim)
  redis.call('HSET', CLAIMS, label .. ':' .. job, cmsgpack.pack(claim))
end

-- The label of the first of `seasons` that a job has done or is working on, or false. A season is {label, end}.
function claims.first_claimed(seasons)
  for _, field in ipairs(redis.call('HKEYS', CLAIMS)) do
    local job = string.match(field, '^:(.*)')
    for _, season in ipairs(job and seasons or {}) do
      local label, season_end = unpack(season)
      if claims.load(label, job).lapses > clock() or claims.is_done(label, job, season_end) then return label end
    end
  end
  return false
end
