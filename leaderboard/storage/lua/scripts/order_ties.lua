-- Puts `request.players`, who are level, in that order. A player who came later than the next gets an earlier stamp.
-- uses: clock write order sets scores forms accounts arrivals stamps freeze?

-- A freeze holds a new stamp too, but does not count it as a score that is waiting.
local function put_stamp(player, record, stamp)
  local hold, now = freeze and freeze.get(1, player), math.floor(clock() * 1000)
  if not hold and not (freeze and now >= FROZEN_FROM) then return accounts.put('score', 1, player, record, stamp) end
  hold = hold or {count = 0, since = now, record = forms.packed(record), before = order.score_in(record)}
  hold.stamp = stamp
  freeze.put(1, player, hold)
end

return write(function()
  -- It is refused wherever a score of the time `request.latest` would be.
  scores.route('')
  local players, records, times, next_time = request.players, {}, {}, math.huge
  for i, player in ipairs(players) do
    local hold = freeze and freeze.get(1, player)
    local stamp = hold and hold.stamp or stamps.stored(1, player)
    times[i] = stamp and arrivals.time_of(stamp)
    records[i] = accounts.record(1, player) and order.record(1, player)
  end
  sets.is_quiet = true
  for i = #players, 1, -1 do
    if times[i] then
      next_time = math.min(times[i], next_time - 1)
      if next_time ~= times[i] then put_stamp(players[i], records[i], arrivals.stamp_of(next_time)) end
    end
  end
  sets.publish_counts()
  return true
end)
