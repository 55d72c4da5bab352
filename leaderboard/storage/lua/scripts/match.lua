#!lua
-- Applies one match, which the request gives as a batch of two rows. Returns a result for each side, as submit does.
-- Both sides change before either is ranked, so no result or event shows half of a match.
-- needs: begin_write ids batch_step result

local function play()
  check_details()
  local planned, skipped = dry_run()
  if skipped > 0 then error({err = 'RANKTOP BANNED'}) end

  -- Each side's own change comes before that of any hall.
  local changed, sides = {}, {}
  for i, plan in ipairs(planned) do
    local _, standings, player, old, new = unpack(plan, 1, 5)
    changed[i] = {standings = standings, player = player, old = old, new = new, arrival = plan.arrival}
    changed[i].before = old and rank_of(standings, player, old)
    sides[player] = sides[player] or changed[i]
  end
  for _, each in ipairs(changed) do
    arrival = each.arrival
    if each.old ~= each.new then store(each.standings, each.player, each.old, each.new) end
  end
  for _, each in ipairs(changed) do
    each.after = rank_of(each.standings, each.player, each.new)
    if each.old ~= each.new then
      local fields = describe(each.player, each.old, each.new, each.before, each.after)
      publish(each.standings, 'score', fields, each.player)
    end
  end

  local results = {}
  for i, player in ipairs(request.players) do
    -- A side whose score is held has no change.
    local side, _, league, season = sides[player] or empty, route(player, request.league)
    results[i] = with_receipt(with_scores({
      side.new or false, side.after or false, side.old or false, side.before or false, league or false, season or false,
      false,
    }), player)
  end
  return results
end

local field = request.id and 'match:' .. cmsgpack.pack(request.players) .. request.id
local results = field and recall_result(field, request.fingerprint)
local is_repeat = results and true or false
if not is_repeat then
  results = play()
  if field then remember_result(field, request.fingerprint, results) end
end
local reply = cmsgpack.pack({results = results, duplicate = is_repeat})
-- needs: end_write
