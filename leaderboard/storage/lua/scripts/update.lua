-- Applies `request.scores`, which the client has worked out from the records of `request.players`.
--
-- If `request.digest` does not match the present records, nothing changes. The `redo` then has the digest, and
-- each player's record and row. Otherwise the reply has each player's result, or false for one who got no score.
-- A score is as scores.lua describes it, and its `row` is the number of its player.
-- uses: clock write order rows sets forms scores submission shared_ids? log? freeze?

local function read()
  local found, played_in = {}, {}
  for i, player in ipairs(request.players) do
    played_in[i] = scores.route(player)
    sets.open(played_in[i])
    found[i] = forms.to_wire(order.checked_record(played_in[i], player))
  end
  local digest, windows = redis.sha1hex(cmsgpack.pack(found, played_in, SEASON)), {}
  if digest == request.digest then return nil end
  for i, set in ipairs(played_in) do windows[i] = rows.around(set, order.checked_size(set), request.players[i], 0) end
  return {digest = digest, records = found, windows = windows}
end

return write(function()
  local results = request.id and shared_ids.recall(request.players, request.id, request.fingerprints)
  if results then return {results = results, duplicate = true} end
  if freeze and clock() * 1000 >= FROZEN_FROM then error({err = 'RANKTOP FROZEN'}) end
  local redo = read()
  if redo then return {redo = redo} end

  for _, score in ipairs(request.scores) do
    submission.check_ban(score)
    scores.plan(score)
  end
  if log then log.is_one_write = true end
  if request.scores[1] then scores.commit(request.scores[1], request.scores) end
  results = {}
  for i = 1, #request.players do results[i] = false end
  for _, score in ipairs(request.scores) do results[score.row] = submission.result_of(score) end
  if request.id then shared_ids.remember(request.players, request.id, request.fingerprints, results) end
  return {results = results, duplicate = false}
end)
