#!lua flags=no-writes
-- All that a screen shows, from one instant.
-- needs: begin_read standings rows moved time_to_live clock waiting cohort_summary
-- keys: RULES DEADLINE BANS SCORES[] WRITERS
-- commands: EXISTS SISMEMBER HGET

local size, player = checked_size(shown), request.player
local promoted, relegated, moves = shown_moves(shown)
local rows = window(shown, size, math.max(0, math.min(request.first, size - request.count)), request.count)
local around = player and window_around(shown, size, player, request.reach, true) or window(shown, size, 0, 0)
return cmsgpack.pack({
  size = size,
  exists = redis.call('EXISTS', RULES, DEADLINE, BANS, SCORES[shown]) > 0,
  now = clock(),
  ttl = time_to_live(shown),
  leader = window(shown, size, 0, 1),
  rows = rows,
  around = around,
  waiting = waiting_in(shown, player, {rows, around}),
  promoted = promoted,
  relegated = relegated,
  moves = moves,
  home = player and home_of(player) or false,
  cohorts = cohort_summary(player),
  banned = player and redis.call('SISMEMBER', BANS, player) == 1 or false,
  updates = tonumber(redis.call('HGET', WRITERS, counter_of(shown))) or 0,
})
