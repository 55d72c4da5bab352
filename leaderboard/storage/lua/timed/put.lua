-- Gives a player a record that was worked out elsewhere: by a replay, or during a freeze.
-- needs: request announce banned_scores deadline arrival reorder
-- keys: BANS
-- commands: SISMEMBER

-- Returns the player's record, whether a ban has put it aside or not. It may refuse.
local function record_anywhere(standings, player)
  open(standings)
  local slot = banned_slot(standings)
  local aside = load_banned_scores(player)
  return aside and aside[slot] or checked_record(standings, player)
end

local function put_aside(standings, player, new, stamp)
  local slot = banned_slot(standings)
  local scores, stamps = load_banned_scores(player)
  scores, stamps = scores or {}, stamps or {}
  scores[slot], stamps[slot] = new, new and (stamp or stamps[slot])
  update_banned_scores(player, scores, stamps)
  expire(banned_key, deadline_of(standings))
end

-- `new` may be nil, and a `stamp` of false keeps the present one. With `request.quietly`, there is no event.
local function put_record(kind, standings, player, new, stamp)
  local old = checked_record(standings, player)
  changes[standings] = changes[standings] or 0
  if not old and redis.call('SISMEMBER', BANS, player) == 1 then return put_aside(standings, player, new, stamp) end
  local before = old and not request.quietly and rank_of(standings, player, old)
  force_stamp(standings, player, stamp)
  if old ~= new then store(standings, player, old, new) end
  if (reorder(standings, player) or old ~= new) and not request.quietly then
    publish(standings, kind, describe(player, old, new, before, new and rank_of(standings, player, new)), player)
  end
end

-- With `request.quietly`, publishes one `batch` event for each changed set in place of the players' events.
local function publish_quiet_changes()
  for standings, count in pairs(request.quietly and changes or {}) do
    publish(standings, 'batch', ',"count":' .. count)
  end
end
