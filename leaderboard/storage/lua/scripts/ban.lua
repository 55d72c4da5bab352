#!lua flags=allow-oom
-- Bans a player, and puts aside their scores in one season. Returns whether anything changed.
-- needs: begin_write player deadline broadcast
-- keys: BANS BANNED_SCORES
-- commands: SADD

local player, scores, stamps, none, deadline = request.player, {}, {}, {}, nil
for standings = 1, standings_count do
  open(standings)
  scores[standings] = checked_record(standings, player) or false
  stamps[standings] = scores[standings] and stamp_of(standings, player)
  none[standings] = false
  if scores[standings] then deadline = deadline_of(standings) end
end

local had_scores = restate('ban', player, none)
if had_scores then
  -- Another program may have given a score to a player who was banned already. What the first ban put aside stays.
  local earlier, earlier_stamps = load_banned_scores(player)
  for standings, score in ipairs(earlier or {}) do
    if score then scores[standings], stamps[standings] = score, earlier_stamps[standings] or false end
  end
  save_banned_scores(player, scores, stamps)
  expire(BANNED_SCORES, deadline)
end
local is_new = redis.call('SADD', BANS, player) == 1
if is_new and not had_scores then broadcast('ban', ',"player":' .. cjson.encode(player)) end
local reply = cmsgpack.pack(is_new or had_scores)
-- needs: end_write
