-- The commonest write of all, in one piece: a score with no options, on a board that is one sorted set and perhaps a
-- history. It does what write.lua and scores.lua would do, in about half their time, and returns the packed reply.
--
-- For anything unusual it changes nothing and returns nil, and the script goes on to those modules. That includes a
-- writer's first write, a repeat, and every refusal. A test checks that both ways store and publish the same.
-- uses: text arithmetic plain_log?

local call, key, player = redis.call, SCORES[1], request.player

local last_write = call('HGET', WRITERS, WRITER_ID)
if not last_write or string.sub(last_write, 1, 12) >= string.sub(WRITE_NUMBER, 1, 12)
  or string.sub(last_write, 21, 28) ~= COMMANDS_DIGEST or not redis.acl_check_cmd('PUBLISH', CHANNEL, '')
then
  return nil
end
local rules, lock, deadline = unpack(call('MGET', RULES, LOCK, DEADLINE))
deadline = deadline and tonumber(deadline)
-- Each key must exist and have its TTL already. generations.lua gives WRITERS eleven minutes more.
if (rules or '') ~= KNOWN_RULES or lock or call('PEXPIRETIME', key) ~= (deadline or -1)
  or call('PEXPIRETIME', WRITERS) ~= (deadline and deadline + 660000 or -1)
  or LOG and deadline and call('PEXPIRETIME', LOG[1]) ~= deadline or call('SISMEMBER', BANS, player) == 1
then
  return nil
end

local mode, old = request.mode or DEFAULT_MODE, tonumber(call('ZSCORE', key, player))
if old and math.abs(old) == math.huge then return nil end
local new, increment = arithmetic.fold(mode, old, request.amount)

local function rank_of(score)
  if DESCENDING then return call('ZCOUNT', key, '(' .. score, '+inf') + 1 end
  return call('ZCOUNT', key, '-inf', '(' .. score) + 1
end

local from = old and text(old)
local old_rank = old and rank_of(from)
local rank = old_rank
if new ~= old then
  local to = text(new)
  call(increment and 'ZINCRBY' or 'ZADD', key, increment and text(increment) or to, player)
  rank = rank_of(to)
  call('PUBLISH', CHANNEL, string.format(
    old and '%s","type":"score","player":%s,"score":%s,"rank":%d,"previous_score":%s,"previous_rank":%d}'
      or '%s","type":"score","player":%s,"score":%s,"rank":%d,"previous_score":null,"previous_rank":null}',
    EVENT_START, cjson.encode(player), to, rank, from, old_rank))
  call('HINCRBY', WRITERS, '#', '1')
end

-- The result, as submission.lua describes it. struct writes its MessagePack in a third of cmsgpack's time.
local fields = old and struct.pack('>BdBI4BdBI4BBB', 0xcb, new, 0xce, rank, 0xcb, old, 0xce, old_rank, 0xc2, 0xc2, 0xc2)
  or cmsgpack.pack(new, rank, false, false, false, false, false)
local reply
if plain_log then
  local list_of_nine, false_and_double = '\153', '\194\203'
  reply = list_of_nine .. fields .. false_and_double .. plain_log(player, request.amount, new, mode)
else
  local list_of_seven = '\151'
  reply = list_of_seven .. fields
end
call('HSET', WRITERS, WRITER_ID, WRITE_NUMBER .. COMMANDS_DIGEST .. reply)
return reply
