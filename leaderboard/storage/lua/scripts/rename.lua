#!lua flags=allow-oom
-- Gives the records of `request.old` in one season to `request.new`, merged with that player's own.
-- `request.later` is what merged_record() takes. With `request.check`, it only checks for refusals.
-- Returns whether the season is the current one, which is where a game's player hands their league over.
-- needs: begin_write standings player merged derived tie deadline renaming
-- keys: BANS BANNED_SCORES
-- constants: IS_CURRENT_SEASON
-- commands: SISMEMBER
local old, new = request.old, request.new

-- The player's records and stamps, whether a ban has put them aside or not, and whether there are any.
local function account_of(player)
  local records, stamps = load_banned_scores(player)
  local has_any = false
  records, stamps = records or {}, stamps or {}
  for standings = 1, standings_count do
    open(standings)
    if not records[standings] then
      records[standings] = checked_record(standings, player) or false
      stamps[standings] = records[standings] and stamp_of(standings, player)
    end
    has_any = has_any or records[standings]
  end
  return {records = records, stamps = stamps, has_any = has_any}
end

-- The earliest stamp of an account that ties with the merged record or, if neither does, the later of the two.
local function merged_stamp(standings, record, accounts)
  local first, last
  for _, account in ipairs(accounts) do
    local stamp = account.stamps[standings]
    if stamp and ties_with(account.records[standings], record) and not (first and first < stamp) then first = stamp end
    if stamp and not (last and last > stamp) then last = stamp end
  end
  return first or last or false
end

check_renaming(old, new)
local kept, other, records, stamps, none = account_of(new), account_of(old), {}, {}, {}
local left_set, joined_set = join_sets(kept, other)
for standings = 1, last_played do
  records[standings] = merged_record(kept.records[standings], other.records[standings], request.later)
  none[standings] = false
end
derive(records)
for standings = 1, standings_count do
  records[standings] = records[standings] or false
  stamps[standings] = records[standings] and merged_stamp(standings, records[standings], {kept, other})
end

if not request.check then
  restate('remove', old, none)
  if left_set then restate('remove', new, {[left_set] = false}) end
  hand_over(old, new, {records = records, stamps = stamps, left = left_set, joined = joined_set})
  if other.has_any and redis.call('SISMEMBER', BANS, new) == 1 then
    save_banned_scores(new, records, stamps)
    expire(BANNED_SCORES, deadline_of(1))
  elseif other.has_any then
    for standings = 1, standings_count do restore_stamp(standings, stamps[standings]) end
    restate('score', new, records)
  end
  forget_banned_scores(old)
end
local reply = cmsgpack.pack(IS_CURRENT_SEASON)
-- needs: end_write
