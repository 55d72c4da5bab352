-- A score that is held is folded and checked as any other, but into a record that is kept aside.
-- Once a player has a score waiting, all their further ones wait too, whatever their times.
-- needs: held tie
-- args: FROZEN_FROM

-- The submission that is being applied, if it is to be held.
local being_held = nil

local apply_openly = apply_submitted

function apply_submitted(submitted)
  submitted.held = (submitted.at or submitted.moment) >= tonumber(FROZEN_FROM)
  for standings = 1, window_count do submitted.held = submitted.held or hold_of(standings, submitted.player) ~= nil end
  being_held = submitted.held and submitted
  return apply_openly(submitted)
end

function record_to_fold(standings, submitted)
  local hold = submitted.held and hold_of(standings, submitted.player)
  -- The result of a held score needs the record on the board. Reading that may refuse, so do it before any change.
  local shown_record = (standings == 1 or not hold) and checked_record(standings, submitted.player) or nil
  if standings == 1 then submitted.shown_record = shown_record end
  if hold then return unpacked_whole(hold.record) end
  return shown_record
end

local function hold_score(standings, player, old, new)
  local hold = hold_of(standings, player)
    or {count = 0, since = being_held.moment, stamp = false, before = score_in(old) or false}
  if forced_stamps[standings .. ':' .. player] or not (old and new and ties_with(old, new)) then
    local present = hold.stamp or score_of(standings, player) and stamp_of(standings, player)
    hold.stamp = stamp_for(standings, player, present) or false
  end
  hold.record, hold.count = packed_whole(new), hold.count + 1
  change_hold(standings, player, hold)
end

local set_score_openly = set_score

function set_score(standings, player, old, new, increment)
  if being_held then return hold_score(standings, player, old, new) end
  return set_score_openly(standings, player, old, new, increment)
end
