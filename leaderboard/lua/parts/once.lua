-- Runs a write exactly once, however often it is sent.
--
-- A client's lane (ARGV[4]) carries one write at a time and numbers them (ARGV[5], fixed width).
-- The board remembers each lane's last number and reply.

-- Hash fields cannot expire in Redis 7.0, so records live in two generations, each for `life` at least.
-- Their keys are KEYS[at] and the next. A caller's id lives for a day unless `life` says otherwise.
local function remember(at, field, record, life)
  local current, old = KEYS[at], KEYS[at + 1]
  life = life or 86400000
  local left = call('PTTL', current)
  if left >= 0 and left < life * 1.1 then
    call('UNLINK', old)
    call('RENAME', current, old)
    left = -2
  end
  call('HSET', current, field, record)
  if left < 0 then call('PEXPIRE', current, text(math.floor(life * 2.1))) end
end

local function recall(at, field)
  return call('HGET', KEYS[at], field) or call('HGET', KEYS[at + 1], field)
end

-- A script that is denied a command halfway keeps its earlier writes, so ask first.
local function check_permissions(thoroughly)
  local allowed = redis.acl_check_cmd
  for i = 1, #sheets do
    if not allowed('PUBLISH', sheets[i].channel, '') then refuse('MAY_NOT publish') end
  end
  if not thoroughly then return end
  for command, arity in string.gmatch('zadd3 zincrby3 zrem2 zremrangebyscore3 zscore2 zcard1 zcount3 zrank2 zrange3 '
    .. 'zrevrange3 hset3 hget2 hdel2 hincrby3 set2 exists1 unlink1 rename2 pttl1 pexpire2 pexpireat2 pexpiretime1 '
    .. 'persist1 time0 sadd2 srem2 hsetnx3', '(%a+)(%d)') do
    if not allowed(command, unpack({RULES, RULES, RULES}, 1, tonumber(arity))) then refuse('MAY_NOT ' .. command) end
  end
end

local function once(write)
  local writers, lane, number = 3, ARGV[4], ARGV[5]
  local record = recall(writers, lane)
  local reply
  if record and string.sub(record, 1, #number) >= number then
    -- The record is stored again below, so that a WAIT after this retry has a write to wait for.
    reply = string.sub(record, #number + 1)
  else
    check_layout()
    check_permissions(not record)
    if hall then game.settle_moves() end
    reply = cmsgpack.pack(write())
    close_sheets()
    record = number .. reply
  end
  remember(writers, lane, record, 300000)
  return reply
end
