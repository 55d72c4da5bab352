-- Refuses the outcome of a client's replay unless it was worked out from the player's present history.
--
-- `request.restated` has, for each player, the `version` that was replayed and a list of `sets`. Each of those has the
-- `set`, the new `record` and `stamp`, and for a set that takes scores the score that was `expected` before the change.
-- uses: order accounts log_entries freeze?

function replays(player, replay)
  if log_entries.version_of(player) ~= replay.version then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  for _, wanted in ipairs(replay.sets) do
    local record = accounts.record(wanted.set, player)
    if freeze then record = freeze.true_record(wanted.set, player, record) end
    if wanted.expected ~= nil and wanted.expected ~= (order.score_in(record) or false) then
      error({err = 'RANKTOP DISAGREES'})
    end
  end
end
