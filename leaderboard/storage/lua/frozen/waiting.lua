-- keys: WAITING[]
-- commands: HLEN HGET

function waiting_in(standings, player, windows)
  local counts, rows_field = {}, 5
  local function look_up(each) counts[each] = tonumber(redis.call('HGET', WAITING[standings], each)) end
  if player then look_up(player) end
  for _, found in ipairs(windows) do
    for i = 1, #found[rows_field], 2 do look_up(found[rows_field][i]) end
  end
  return {players = redis.call('HLEN', WAITING[standings]), counts = counts}
end
