-- Writes that need no record in WRITERS, since a repeat changes nothing.
-- uses: clock layout guards expiry rules contents losses?

local calls = {}

-- Deletes the current season and the keys of the board as a whole. Returns whether there was a board.
function calls.delete()
  contents.check_whole_board()
  rules.check_channels()
  local found = redis.call('EXISTS', RULES, DEADLINE, BANS, SCORES[1]) > 0
  if found then rules.mark_deleted() end
  contents.empty()
  redis.call('UNLINK', RULES, BANS, WRITERS, OLD_WRITERS, IDS, OLD_IDS, SEASONS, CALENDAR, MEMBERS, MOVES)
  redis.call('UNLINK', PENDING, STAYED, CLAIMS, CLAIMED, REBUILDING, LOCK, RESTORED, REPLACED)
  if found then rules.publish() end
  return found
end

-- Gives a season the TTL that `keep` asks for. An earlier TTL stays, but with `request.keep_changed` only if it is an
-- expiry that the user set.
function calls.retire()
  local limit = expiry.of_season() or math.huge
  local function retire(keys)
    local present = redis.call('PEXPIRETIME', keys[1])
    local deadline = present > 0 and not request.keep_changed and math.min(present, limit) or limit
    for _, key in ipairs(keys) do
      if deadline <= clock() then
        redis.call('UNLINK', key)
      else
        expiry.apply(key, deadline < math.huge and deadline)
      end
    end
  end
  for set = 1, SET_COUNT do retire(contents.keys_of(set)) end
  for _, key in ipairs(contents.season_keys) do retire({key}) end
end

-- Notes that the seasons up to `request.through` are retired, and unlists the seasons that ended by `request.gone`.
function calls.end_retire()
  redis.call('HSET', CALENDAR, 'retired', request.through)
  redis.call('HDEL', CALENDAR, 'keep-changed')
  for _, label in ipairs(losses and redis.call('ZRANGE', SEASONS, '-inf', request.gone, 'BYSCORE') or {}) do
    losses.forget(label)
  end
  redis.call('ZREMRANGEBYSCORE', SEASONS, '-inf', request.gone)
end

layout()
guards.check_permissions(false)
return cmsgpack.pack(calls[CALL]() ~= false)
