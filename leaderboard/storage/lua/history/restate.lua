-- Gives players the records that a replay has worked out. `request.restated` has for each player the `version` that
-- was replayed, and `sets`: for each, its number `standings`, the packed `record`, the `stamp`, and for a set that
-- takes scores the score that the replay `expected` before the change.
-- needs: put version packed

local true_record = record_anywhere

local function check_restated(player, wanted)
  if version_of(player) ~= wanted.version then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  for _, set in ipairs(wanted.sets) do
    local score = score_in(true_record(set.standings, player)) or false
    if set.expected ~= nil and set.expected ~= score then error({err = 'RANKTOP DISAGREES'}) end
  end
end

local function restate_in(kind, player, wanted)
  if wanted.changed then put_record(kind, wanted.standings, player, unpacked_whole(wanted.record), wanted.stamp) end
end
