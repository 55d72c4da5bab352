function check_round(has_round)
  if not has_round then error({err = 'RANKTOP NO_ROUND'}) end
end
