-- The steps that build standings aside. Each returns the `sizes` that the next step must find.
-- uses: write order sets scores step staging accounts hall? log?

local calls = {}

-- Applies one step of a batch. With no rows, it only finds out whether the board refuses.
function calls.stage()
  scores.route('')
  -- Banned players are taken out only at the changeover, so let them in and leave room for them.
  scores.cap = CAP and CAP + redis.call('SCARD', BANS)
  if log then log.is_one_write, log.write_began = true, request.write or nil end
  local reply = request.players[1] and select(2, step.apply({})) or {}
  reply.write = log and log.write_began
  return reply
end

-- One step of making the staged hall, from the players of the league `request.set`.
-- A player whose score in the hall stays the same also keeps their place among equal scores.
function calls.stage_hall()
  local cursor, rows = unpack(redis.call('ZSCAN', SCORES[request.set], request.cursor, 'COUNT', 300))
  for i = 1, #rows, 2 do
    local player, live = rows[i], staging.twin(HALL)
    local total = hall.total(function(league)
      sets.open(league)
      return order.checked_record(league, player)
    end)
    local stamp = order.record(live, player) == total and accounts.stamp(live, player) or nil
    sets.apply('score', {{set = HALL, player = player, old = order.record(HALL, player), new = total, stamp = stamp}})
  end
  return {cursor = cursor}
end

return write(function()
  staging.check()
  sets.is_quiet = true
  local reply = calls[CALL]()
  reply.sizes = staging.end_step()
  return reply
end)
