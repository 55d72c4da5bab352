-- Applies one match or ranking, which the request gives as a step with a row for each player. Returns their results.
--
-- With `request.games`, the step has the rated games of several callers, each with its `length` and any `id` and
-- `fingerprints`. Each gets an outcome of its own: its reply, the text of a refusal, or false if it was rated from
-- outdated records. The `redo` then has its players' records. Without `request.swaps`, it has every player's record.
-- uses: write sets order forms scores step submission ids? shared_ids? log?

-- Returns the reply, and also the planned sides if they must be sent again.
local function apply(game, first, last, banned)
  -- A rated game is the same in any order of its players. Elsewhere the other order is the return match.
  local players = game.id and {unpack(request.players, first, last)}
  local field = game.fingerprint and 'match:' .. cmsgpack.pack(players) .. game.id
  local results = field and ids.recall_result(field, game.fingerprint)
    or game.fingerprints and shared_ids.recall(players, game.id, game.fingerprints)
  if results then return {results = results, duplicate = true} end

  if banned[1] and math.max(unpack(banned, first, last)) == 1 then error({err = 'RANKTOP BANNED'}) end
  local sides, redo = step.plan({}, first, last)
  if redo then return redo, sides end
  if log then log.is_one_write, log.write_began = true, nil end
  scores.commit(sides[1], sides)
  if log then log.flush(sets.changed) end
  results = {}
  for i, side in ipairs(sides) do results[i] = submission.result_of(side) end
  if field then ids.remember_result(field, game.fingerprint, results) end
  if game.fingerprints then shared_ids.remember(players, game.id, game.fingerprints, results) end
  return {results = results, duplicate = false}
end

return write(function()
  local banned = step.banned_rows()
  if not request.games then return (apply(request, 1, #request.players, banned)) end
  -- During a rebuild the whole call is refused and the client waits, where otherwise single games would fail.
  sets.open(1)
  local outcomes, records, last = {}, {}, 0
  for i, player in ipairs(request.swaps and {} or request.players) do
    records[i] = {player, forms.to_wire(order.checked_record(1, player))}
  end
  for number, game in ipairs(request.games) do
    local succeeded, reply, unapplied = pcall(apply, game, last + 1, last + game.length, banned)
    outcomes[number], last = not unapplied and (succeeded and reply or reply.err or reply), last + game.length
    for _, side in ipairs(unapplied or {}) do
      records[#records + 1] = {side.player, forms.to_wire(side.changes[1].old)}
    end
  end
  return {outcomes = outcomes, redo = records}
end)
