-- needs: held
function check_renaming(old, new)
  if hold_of(1, old) or hold_of(1, new) then error({err = 'RANKTOP HELD'}) end
end
