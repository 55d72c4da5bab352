-- Which ended seasons each job has done or is working on. Both keys name a season of a job as LABEL:JOB.
--
-- CLAIMED scores each done season with its end, which tells it from one that had the same label on an earlier schedule.
-- CLAIMS has a MessagePack map for each of the others that was ever claimed: the holder's `token`, the time at which
-- the claim `lapses`, and the number of `attempts`. Under :JOB it has the time by which the job had done them all.
-- needs: request numbers
-- keys: CLAIMS CLAIMED
-- commands: ZSCORE HGET HSET
local function claim_field(label)
  return label .. ':' .. request.job
end

local function is_done(label, season_end)
  return tonumber(redis.call('ZSCORE', CLAIMED, claim_field(label))) == season_end
end

local function load_claim(label)
  local packed = redis.call('HGET', CLAIMS, claim_field(label))
  return packed and cmsgpack.unpack(packed) or {lapses = 0, attempts = 0}
end

local function save_claim(label, claim)
  redis.call('HSET', CLAIMS, claim_field(label), cmsgpack.pack(claim))
end
