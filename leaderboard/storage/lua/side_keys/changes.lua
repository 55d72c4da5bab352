-- Side keys can outlive a set that another program deleted. An index is checked before its set changes.
-- needs: side_keys
-- commands: UNLINK

local open_set = open

function open(standings)
  if expiries[standings] then return end
  if checked_size(standings) == 0 then redis.call('UNLINK', side_keys(standings)) end
  open_set(standings)
end
