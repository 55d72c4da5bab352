-- Stores the holds that have changed. Their event says only who is waiting, if that is one player.
-- needs: held changes publish
-- keys: HELD[] WAITING[]
-- commands: HSET HDEL

for standings, holds in pairs(changed_holds) do
  for player, hold in pairs(holds) do
    redis.call('HSET', HELD[standings], player, cmsgpack.pack(hold))
    if hold.count > 0 then
      redis.call('HSET', WAITING[standings], player, hold.count)
    else
      redis.call('HDEL', WAITING[standings], player)
    end
    changes[standings] = (changes[standings] or 0) + 1
  end
  local player, hold = next(holds)
  local fields = not next(holds, player) and ',"player":' .. cjson.encode(player) .. ',"count":' .. hold.count
  publish(standings, 'held', fields)
end
