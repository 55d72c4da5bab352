-- The commonest write of all: a score on a board that is one sorted set, with or without seasons and a history.
-- It does what write.lua and submission.lua would do, in less than half their time, and gives the packed reply.
--
-- For anything unusual it changes nothing and gives nil, and the script goes on to write.lua. Unusual cases include a
-- writer's first write, a repeat, and most refusals. A test checks that both ways store and publish the same.
-- uses: plain_score current_season? ids?

local call, key, player = redis.call, SCORES[1], request.player
local last_write, id_field = call('HGET', WRITERS, WRITER_ID), request.id and ids.field_of(request)
local is_restricted = call('EXISTS', LOCK, DEADLINE, BANS) > 0
local deadline = is_restricted and tonumber(call('GET', DEADLINE))
local board_end = not SEASON and deadline

local is_usual = not (request.details or request.only_existing or request.league or request.profile)
  and last_write and string.sub(last_write, 1, 12) < string.sub(WRITE_NUMBER, 1, 12)
  and string.sub(last_write, 21, 28) == COMMANDS_DIGEST and redis.acl_check_cmd('PUBLISH', CHANNEL, '')
  and (call('GET', RULES) or '') == KNOWN_RULES and (not SEASON or current_season() == SEASON)
  -- Each key must exist and have its TTL already. generations.lua gives WRITERS eleven minutes more.
  and call('PEXPIRETIME', key) == (deadline or -1)
  and call('PEXPIRETIME', WRITERS) == (board_end and board_end + 660000 or -1)
  and not (LOG and deadline and call('PEXPIRETIME', LOG[1]) ~= deadline)
  and not (is_restricted and call('EXISTS', LOCK) + call('SISMEMBER', BANS, player) > 0)
  and not (id_field and ids.recall(id_field))
  and not (MIN_SCORE and request.amount < MIN_SCORE or MAX_SCORE and request.amount > MAX_SCORE)

local result, has_changed
if is_usual then result, has_changed = plain_score(player, request.amount, request.mode or DEFAULT_MODE) end
if result then
  if has_changed then call('HINCRBY', WRITERS, '#', '1') end
  if SEASON then call('ZADD', SEASONS, SEASON_END, SEASON) end
  if id_field then
    ids.remember_result(id_field, request.fingerprint, result)
    ids.close(board_end)
  end
  plain = cmsgpack.pack(result)
  call('HSET', WRITERS, WRITER_ID, WRITE_NUMBER .. COMMANDS_DIGEST .. plain)
end
