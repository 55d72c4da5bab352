-- A removal is logged too, with the mode 'remove', so that a replay starts again from there.
-- needs: standings log
-- keys: LATEST[]
-- commands: HEXISTS

local remove_unlogged = remove

function remove(player)
  local first, last = shown > last_played and 1 or shown, math.min(shown, last_played)
  for standings = first, last do open(standings) end
  if not remove_unlogged(player) then return false end
  for standings = first, last do
    if first == last or redis.call('HEXISTS', LATEST[standings], player) == 1 then
      log(standings, next_moment(standings), player, 0, false, 'remove')
    end
  end
  return true
end
