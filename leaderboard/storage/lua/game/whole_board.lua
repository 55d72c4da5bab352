-- Expiry, reset and deletion apply to all the leagues at once.

if named then error({err = 'RANKTOP WHOLE_GAME'}) end
