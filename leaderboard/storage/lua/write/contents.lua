-- All the keys that a board has in one season.
-- uses: text expiry clock moments? log_entries? log? losses?

contents = {}

-- The sorted set, and then the keys that describe it.
function contents.keys_of(set)
  local found = {}
  for _, keys in pairs({
    SCORES, INDEX, INDEX_METADATA, DISTINCT, RECORDS, ROUNDS, DETAILS, LOG, LATEST, BASES, VOIDED, LOG_METADATA,
    HELD, WAITING, HELD_ROUNDS, COHORTS,
  }) do
    found[#found + 1] = keys[set]
  end
  return found
end

-- The keys that belong to the season as a whole.
contents.season_keys = {DEADLINE, BANNED_SCORES[1], ARRIVALS, MOVED}

-- Fails on a key of another type, which must never be overwritten. Refuses if the caller named only one league.
function contents.check_whole_board()
  for set = 1, SET_COUNT do redis.call('ZCARD', SCORES[set]) end
  if NAMED_LEAGUE then error({err = 'RANKTOP WHOLE_GAME'}) end
end

-- Whether the board has scores anywhere: shown, put aside by a ban, held, or in another kept season.
function contents.holds_scores()
  return redis.call('EXISTS', BANNED_SCORES[1], unpack(SCORES)) > 0
    or WAITING and redis.call('EXISTS', WAITING[1]) == 1
    or SEASON and redis.call('ZCOUNT', SEASONS, '(' .. KEPT_AFTER, '+inf') > 0
end

-- A season that is emptied is no longer listed as played. Emptying the current season cancels its promotions.
function contents.empty()
  if losses then
    losses.note_expiry(nil)
    losses.note('emptied', math.floor(clock() * 1000), SEASON)
  end
  for set = 1, SET_COUNT do
    local token = COHORTS and IS_CURRENT_SEASON and redis.call('HGET', COHORTS[set], 'token')
    if token then redis.call('HDEL', PENDING, '#' .. token) end
    redis.call('UNLINK', unpack(contents.keys_of(set)))
  end
  redis.call('UNLINK', unpack(contents.season_keys))
  expiry.board = nil
  if SEASON then redis.call('ZREM', SEASONS, SEASON) end
  if PROMOTE and IS_CURRENT_SEASON then redis.call('UNLINK', MOVES) end
end

local function has_history(set)
  return log and set <= LAST_PLAYED and redis.call('EXISTS', SCORES[set], LATEST[set]) > 0
end

-- As empty(), and notes that the history begins anew.
function contents.reset()
  local floors = {}
  for set = 1, SET_COUNT do floors[set] = has_history(set) and moments.next(set) or nil end
  contents.empty()
  for set, now in pairs(floors) do
    log.begin_anew(set, now)
    expiry.apply(LOG_METADATA[set], expiry.default)
  end
end

-- Puts one sorted set in the place of another. If the replaced set had scores or entries, the history begins anew.
function contents.move(from, to)
  local replaces, overwrites, sources = has_history(to), redis.call('EXISTS', SCORES[to]) == 1, contents.keys_of(from)
  local lost = replaces and math.max(log_entries.last_moment(to), redis.call('HGET', LOG_METADATA[to], 'lost') or 0)
  for i, target in ipairs(contents.keys_of(to)) do
    redis.call('UNLINK', target)
    if redis.call('EXISTS', sources[i]) == 1 then redis.call('RENAME', sources[i], target) end
  end
  -- The new entries are older than this call, so a reader's cursor may have passed them already.
  if log and redis.call('EXISTS', LOG[to]) == 1 then
    redis.call('HSET', LOG_METADATA[to], 'arrived', text(math.floor(clock() * 1000)))
  end
  if not replaces then return end
  local now = moments.next(to)
  log.begin_anew(to, log_entries.first_time(to) or now)
  redis.call('HSET', LOG_METADATA[to], 'replaced', overwrites and text(now) or '0', 'lost', text(lost))
end
