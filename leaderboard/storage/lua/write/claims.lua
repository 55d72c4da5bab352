-- Which ended seasons each job has done or is working on. Both keys name a season of a job as LABEL:JOB.
--
-- CLAIMED scores each done season with its end, which tells it from one that had the same label on an earlier schedule.
-- CLAIMS has a MessagePack map for each of the others that was ever claimed: the holder's `token`, the time at which
-- the claim `lapses`, and the number of `attempts`. Under :JOB it has the time by which the job had done them all.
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

-- The label of the first of `seasons` that a job has done or is working on, or false. Each has its label and its end.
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
