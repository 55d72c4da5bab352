-- One caller's score, and its result. scores.lua describes a score, which here may also have an `id` with its
-- `fingerprint`, and a `profile`. The profiles' keys follow the declared ones, and `profile_key` counts from the end.
-- uses: order sets scores plain_score? records? rounds? ids? leagues? cohorts?

-- Refuses details that the rules do not provide for. The client works out why.
local function check_fit(score)
  local details, unknown = score.details or {}, 0
  for _ in pairs(details.values or {}) do unknown = unknown + 1 end
  for i = 1, details.values and records and #VALUE_NAMES or 0 do
    if details.values[VALUE_NAMES[i]] then unknown = unknown - 1 end
  end
  local fits_team = details.member and not (details.values or details.data)
  if unknown > 0 or not records or details.round and not rounds or (HAS_MEMBERS and not fits_team)
    or details.member and not HAS_MEMBERS
  then
    error({err = 'RANKTOP MISFIT'})
  end
  if not rounds or details.round then return end
  -- Values and data that come without a round belong to the player, and must come with a score of 0.
  if score.amount ~= 0 or not score.details then error({err = 'RANKTOP NO_ROUND'}) end
  details.round = ''
end

-- A list: the new score and rank, the old ones, the league, the season, and whether it was a repeat. The values, the
-- moment in the history, whether the score is held, and the cohort may follow. It is stored with a caller's id, so the
-- order of its fields is part of format 1. The result of a held score has only what is on the board.
local function result_of(score)
  local change = score.is_skipped and {} or score.changes[1]
  if score.is_held and not score.is_skipped then
    local rank = score.shown and order.rank(1, score.player, score.shown)
    change = {old = score.shown, new = score.shown, old_rank = rank, rank = rank}
  end
  local result = {
    order.score_in(change.new) or false, change.rank or false, order.score_in(change.old) or false,
    change.old_rank or false, leagues and leagues.name(score.set) or false, SEASON or false, false,
  }
  if records or score.moment or cohorts then
    result[8] = records and change.new and (type(change.new) == 'table' and change.new.values or {}) or false
    result[9] = LOG and not score.is_skipped and score.moment or false
    result[10] = not score.is_skipped and score.is_held or false
    result[11] = cohorts and cohorts.of(score.set, score.player) or false
  end
  return result
end

-- Returns the result, or nil if the score has a `redo`.
local function apply(score)
  -- plain_score() logs at once, and this call logs its entries at its end. So a board with history cannot use it.
  if plain_score and not (LOG or score.only_existing or score.league or score.profile) then
    sets.open(1)
    local result, has_changed = plain_score(score.player, score.amount, score.mode or DEFAULT_MODE)
    if has_changed then sets.changed[1] = (sets.changed[1] or 0) + 1 end
    if result then return result end
  end
  scores.plan(score)
  if score.redo then return nil end
  if not score.is_skipped then
    local profile_key = score.profile and KEYS[#KEYS - score.profile_key]
    -- HLEN fails on a key of another type, before the score has changed.
    if profile_key then redis.call('HLEN', profile_key) end
    scores.commit(score)
    if profile_key then redis.call('HSET', profile_key, unpack(score.profile)) end
  end
  return result_of(score)
end

local function check_ban(score)
  if redis.call('SISMEMBER', BANS, score.player) == 1
    or HAS_MEMBERS and redis.call('SISMEMBER', BANS, MEMBER_MARK .. score.details.member) == 1
  then
    error({err = 'RANKTOP BANNED'})
  end
end

-- As apply(). A score whose id has been seen for this player changes nothing, and gives the first result again.
local function submit(score)
  local field = score.id and ids.field_of(score)
  local result = field and ids.recall_result(field, score.fingerprint)
  if result then
    result[7] = true
    return result
  end
  if score.details or DETAILS then check_fit(score) end
  local is_out_of_range = MIN_SCORE and score.amount < MIN_SCORE or MAX_SCORE and score.amount > MAX_SCORE
  if is_out_of_range and not (rounds and score.details.round == '') then error({err = 'RANKTOP MISFIT'}) end
  check_ban(score)
  result = apply(score)
  if result and field then ids.remember_result(field, score.fingerprint, result) end
  return result
end

submission = {check_fit = check_fit, check_ban = check_ban, result_of = result_of, submit = submit}
