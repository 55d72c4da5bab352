-- The client also chose the keys from the season that it took to be current. Refuse if that is over.
-- A handle on a past season, chosen by its label, does not depend on the clock.
-- needs: clock
-- args: CURRENT_START CURRENT_END
-- constants: FOLLOWS_CLOCK

if FOLLOWS_CLOCK then
  local now = clock()
  if now < tonumber(CURRENT_START) or now >= tonumber(CURRENT_END) then error({err = 'RANKTOP STALE'}) end
end
