-- A league may change only if its event may be published. The `permissions` part has checked the hall's channel.
-- needs: publish

local open_unchecked = open

function open(standings)
  if expiries[standings] then return end
  if standings ~= hall then check_channel(standings) end
  open_unchecked(standings)
end
