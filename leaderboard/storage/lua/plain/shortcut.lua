-- The commonest write of all: a score changes, on a plain board that has no expiry. This does what the stages of
-- common/score.lua would do, and returns before their functions are made, which takes a fifth of such a write's time.
-- Anything else goes on to those stages with nothing changed. A test checks that both ways store and publish the same.
-- needs: fold scores
-- keys: SCORES[] DEADLINE LOCK BANS WRITERS
-- args: CHANNEL EVENT_START
-- constants: DEFAULT_MODE
-- commands: EXISTS SISMEMBER PTTL ZSCORE ZINCRBY ZADD PUBLISH HINCRBY

-- Set if the shortcut was taken. The `end_shortcut` part then records the reply, and returns it.
local quick_reply = nil
local quick_score = nil

do
  local key, player, call = SCORES[1], request.player, redis.call
  if last_write_key == WRITERS and call('PTTL', WRITERS) < 0 and call('PTTL', key) < 0
    and (call('EXISTS', DEADLINE, LOCK, BANS) == 0
      or call('EXISTS', DEADLINE, LOCK) == 0 and call('SISMEMBER', BANS, player) == 0)
  then
    local old = tonumber(call('ZSCORE', key, player))
    local new, increment = fold(request.mode or DEFAULT_MODE, old, request.amount)
    if old and new ~= old and math.abs(old) ~= math.huge then
      local from, to = text(old), text(new)
      local old_rank = count_better(key, from) + 1
      call(increment and 'ZINCRBY' or 'ZADD', key, increment and text(increment) or to, player)
      local rank = count_better(key, to) + 1
      call('PUBLISH', CHANNEL, string.format(
        '%s","type":"score","player":%s,"score":%s,"rank":%d,"previous_score":%s,"previous_rank":%d}',
        EVENT_START, cjson.encode(player), to, rank, from, old_rank))
      call('HINCRBY', WRITERS, '#', '1')
      -- The MessagePack of {new, rank, old, old_rank, false, false, false}, in a third of cmsgpack's time.
      quick_score, quick_reply = new, struct.pack('>BBdBI4BdBI4BBB',
        0x97, 0xcb, new, 0xce, rank, 0xcb, old, 0xce, old_rank, 0xc2, 0xc2, 0xc2)
    end
  end
end
