function remove(_player)
  error({err = 'RANKTOP COHORT'})
end
